//! What a game's tags and last comment say that it was drawn by.
//!
//! A false statement fails the run, so prose counts only where it plainly makes one. "Draw by
//! repetition" does; "White avoids a repetition" and "a repetition would follow" do not.

use super::DrawRule;
use crate::input::decode;
use crate::pgn::Tags;

/// Tags whose whole purpose is to say how the game ended.
const TERMINATION_TAGS: [&str; 5] =
    ["Termination", "TerminationDetails", "ResultDescription", "EndReason", "Reason"];
/// Tags that hold free text.
const REMARK_TAGS: [&str; 2] = ["Comment", "Remark"];
const LOSSES_ON_TIME: [&str; 6] = ["wins", "won", "loses", "lost", "forfeits", "forfeited"];
/// How much of the end of a comment is read.
const MOST_BYTES: usize = 1024;

/// A sentence with one of these speculates or denies.
#[rustfmt::skip]
const HEDGES: [&str; 27] = [
    "about", "agreed", "agreement", "anyway", "avoid", "avoided", "avoiding", "avoids", "can",
    "cannot", "could", "declined", "if", "incorrect", "incorrectly", "instead", "may", "might",
    "missed", "no", "not", "rejected", "should", "soon", "will", "would", "wrongly",
];
/// In prose, a rule's name follows one of these, or stands alone.
#[rustfmt::skip]
const LEAD_INS: [&str; 14] = [
    "by", "claim", "claimed", "claiming", "claims", "draw", "drawn", "due", "durch", "on", "par",
    "through", "under", "via",
];
/// Words that may stand around a rule's name without adding to it.
#[rustfmt::skip]
const FILLERS: [&str; 20] = [
    "a", "the", "to", "of", "is", "game", "draw", "drawn", "rule", "move", "moves", "position",
    "fold", "time", "times", "repetition", "rep", "1", "2", "3",
];

/// What the tags state, whatever the result.
pub fn in_tags(tags: &Tags<'_>) -> Option<DrawRule> {
    TERMINATION_TAGS.into_iter().find_map(|name| {
        let value =
            tags.get(name).filter(|tag| !tag.raw().eq_ignore_ascii_case(b"normal"))?.value();
        // Chess.com starts with the winner's name, which may hold any word.
        let words = words(value.rsplit(" won ").next()?);
        (0..words.len()).find_map(|at| named(&words[at..])).filter(|_| !is_hedged(&words))
    })
}

/// What the free text of a drawn game states.
pub fn in_remarks<'a>(
    tags: &Tags<'a>,
    closing_comments: impl DoubleEndedIterator<Item = &'a [u8]>,
) -> Option<DrawRule> {
    let tags = REMARK_TAGS.into_iter().filter_map(|name| Some(tags.get(name)?.raw()));
    let mut texts = closing_comments.rev().chain(tags);
    texts.find_map(|text| in_prose(&decode(&text[text.len().saturating_sub(MOST_BYTES)..])))
}

/// Whether a comment says that a flag fell, as in `White wins on time`.
pub fn loss_on_time<'a>(mut closing_comments: impl Iterator<Item = &'a [u8]>) -> bool {
    closing_comments.any(|text| {
        let text = text.trim_ascii_end();
        text.strip_suffix(b".")
            .unwrap_or(text)
            .strip_suffix(b" on time")
            .is_some_and(|start| LOSSES_ON_TIME.iter().any(|verb| start.ends_with(verb.as_bytes())))
    })
}

fn in_prose(text: &str) -> Option<DrawRule> {
    let sentences = text.rsplit(['.', '!', '?']).filter(|sentence| !is_hedged(&words(sentence)));
    sentences
        .flat_map(|sentence| sentence.rsplit([',', ';', ':', '(', ')', '[', ']']))
        .find_map(in_clause)
}

fn in_clause(clause: &str) -> Option<DrawRule> {
    let words = words(clause);
    let (at, rule) = (0..words.len()).find_map(|at| Some((at, named(&words[at..])?)))?;
    let is_filler = |word: &String| FILLERS.contains(&word.as_str());
    let is_lead_in = |word: &String| LEAD_INS.contains(&word.as_str());
    let lead = words[..at].iter().rfind(|word| is_lead_in(word) || !is_filler(word));
    let stands_alone = || words[at + 1..].iter().all(|word| is_filler(word) || is_lead_in(word));
    lead.map_or_else(stands_alone, is_lead_in).then_some(rule)
}

/// The rule whose name these words start with.
fn named(words: &[String]) -> Option<DrawRule> {
    let word = |index: usize| words.get(index).map_or("", String::as_str);
    Some(match (word(0), word(1)) {
        ("fivefold" | "5fold", _) | ("five" | "5", "fold") => DrawRule::Fivefold,
        ("threefold" | "3fold" | "repetition" | "répétition", _)
        | ("stellungswiederholung" | "zugwiederholung", _)
        | ("three" | "3", "fold") => DrawRule::Threefold,
        ("seventyfive" | "75", "move" | "moves") | ("seventy", "five") => DrawRule::Seventyfive,
        ("fifty" | "50", "move" | "moves" | "züge" | "coups") | ("50move" | "fiftymove", _) => {
            DrawRule::Fifty
        }
        _ => return None,
    })
}

fn is_hedged(words: &[String]) -> bool {
    words.iter().any(|word| HEDGES.contains(&word.as_str()))
}

fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_statement_names_its_rule() {
        for (text, rule) in [
            ("Draw by 3-fold repetition", DrawRule::Threefold),
            ("Game drawn by repetition of moves. Well played!", DrawRule::Threefold),
            ("1/2-1/2 Threefold repetition", DrawRule::Threefold),
            ("d=36, wv=0.00, R50=45, 3-Fold repetition", DrawRule::Threefold),
            ("Alpha 1.2 draws against Beta 3.4 by 3-fold rep", DrawRule::Threefold),
            ("Remis durch Stellungswiederholung", DrawRule::Threefold),
            ("Black claimed a draw due to the 50 move rule, 1/2 - 1/2", DrawRule::Fifty),
            ("Draw by fifty moves rule", DrawRule::Fifty),
            ("Draw by fivefold repetition", DrawRule::Fivefold),
            ("Drawn under the seventy-five-move rule", DrawRule::Seventyfive),
        ] {
            assert_eq!(in_prose(text), Some(rule), "{text}");
        }
    }

    #[test]
    fn a_mention_is_not_a_statement() {
        for text in [
            "White avoids a draw by repetition",
            "Draw agreed, in view of the repetition",
            "It would be drawn by the fifty-move rule",
            "Black has nothing better than a repetition",
            "Repetition is the mother of learning",
            "Drawn in 50 moves",
            "A draw after 75 moves",
            "[%clk 0:50:00]",
        ] {
            assert_eq!(in_prose(text), None, "{text}");
        }
    }
}
