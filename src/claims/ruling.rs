//! Ruling on one claim, as an arbiter who is called to the board.

use shakmaty::{Chess, Move, Position as _};

use super::laws::{Laws, LawsChoice};
use super::main_line::{MainLine, Obstacle};
use super::scoresheet::{Scoresheet, Turn, written};
use super::solver::{self, Effort};
use super::timeline::{Moment, Timeline};
use super::{Claim, DrawRule, Players, evidence};
use crate::output::text::{counted, listed};
use crate::pgn::{LostRights, Ply, Position, Quoted, Refusal, Source, side_name, typed_move};

/// How many of the moves that would make a claim correct are named.
const MOST_SUGGESTED: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub claim: Claim,
    /// By default, the last move.
    pub after: Option<Turn>,
    /// A move as it was typed.
    pub declared: Option<&'a str>,
    pub laws: LawsChoice,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Upheld,
    Rejected,
}

#[derive(Debug)]
pub struct Ruling {
    pub decision: Decision,
    /// Who may or may not claim what, under which article.
    pub holding: String,
    /// The facts, and then what follows from them. Each is a clause without a full stop.
    pub reasons: Vec<String>,
    pub players: Players,
    /// The position that was judged, and when it arose.
    pub position: Chess,
    pub when: String,
}

#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    #[error(transparent)]
    Obstacle(Obstacle),
    #[error("the game has no move {wanted}; give --after a move from {first} to {last}")]
    NoSuchMove { wanted: Turn, first: Turn, last: Turn },
    #[error("the game has no moves; leave out --after")]
    NoMoves,
    #[error("{0} is not a move; write it as in a game, such as Qe2, O-O or e7e8q")]
    NotAMove(String),
    #[error("the declared move would be move {due}, not {typed}; say with --after where it comes")]
    WrongNumber { typed: u32, due: u32 },
    #[error("the declared move `{written}` {fault}; declare one legal move of {side}'s")]
    Unplayable { written: String, fault: String, side: &'static str },
}

pub fn rule(source: Source<'_>, request: Request<'_>) -> Result<Ruling, RequestError> {
    let line = MainLine::<Scoresheet>::replay(source);
    let mut sheet = up_to(request.after, line.follower, line.end)?;
    let now = sheet.end();
    let mut timeline = Timeline::new();
    sheet.positions(Moment::START, now).for_each(|(_, chess)| timeline.record(&chess));
    let chess = sheet.last().clone();
    let declared = request.declared.map(|text| read_move(text, &chess, source)).transpose()?;
    if let Some(m) = declared {
        sheet.push(Ply::Move(m));
    }

    let hearing = Hearing { claim: request.claim, sheet: &sheet, timeline, now, chess, declared };
    let decision = if hearing.is_correct() { Decision::Upheld } else { Decision::Rejected };
    let mut reasons = evidence::of(request.claim.into(), &sheet, sheet.end());
    if decision == Decision::Rejected {
        reasons.extend(hearing.advice());
    }
    reasons.extend(hearing.earlier_draw(request.laws.era(&line.game.tags).earliest));
    reasons.extend(sheet.misnumbered.map(|(turn, written)| {
        format!(
            "moves are numbered here as they were played, but the file calls move {turn} {written}"
        )
    }));
    Ok(Ruling {
        decision,
        holding: hearing.holding(decision),
        reasons,
        players: Players::of(&line.game.tags),
        position: sheet.last().clone(),
        when: sheet.when(sheet.end()),
    })
}

/// The main line as far as the claim. A fault that comes later does not matter.
fn up_to(
    turn: Option<Turn>,
    sheet: Option<Scoresheet>,
    end: Result<Chess, Obstacle>,
) -> Result<Scoresheet, RequestError> {
    let moment = turn.zip(sheet.as_ref()).and_then(|(turn, sheet)| sheet.moment_after(turn));
    if moment.is_none() {
        end.map_err(RequestError::Obstacle)?;
    }
    let mut sheet = sheet.expect("a line that has a move or an end has a start");
    match (turn, moment, sheet.turns()) {
        (None, ..) => {}
        (_, Some(moment), _) => sheet.truncate(moment),
        (Some(wanted), None, Some((first, last))) => {
            return Err(RequestError::NoSuchMove { wanted, first, last });
        }
        (Some(_), None, None) => return Err(RequestError::NoMoves),
    }
    Ok(sheet)
}

fn read_move(text: &str, chess: &Chess, source: Source<'_>) -> Result<Move, RequestError> {
    let not_a_move = || RequestError::NotAMove(Quoted(text.as_bytes()).to_string());
    // A move may be typed with its number, as a ruling prints it.
    let numbered =
        text.split_once('.').and_then(|(number, rest)| Some((number.trim().parse().ok()?, rest)));
    let due = chess.fullmoves().get();
    let bare = match numbered {
        Some((typed, _)) if typed != due => return Err(RequestError::WrongNumber { typed, due }),
        Some((_, rest)) => rest.trim_start_matches('.'),
        None => text,
    };
    let languages = source.letters.with_fallbacks();
    let typed = languages.into_iter().find_map(|letters| typed_move(bare, letters));
    let san = typed.ok_or_else(not_a_move)?.san;
    let position = Position::Chess(chess.clone());
    match position.resolve(san) {
        Ok((Ply::Move(m), _)) => Ok(m),
        Ok((Ply::Pass, _)) => Err(not_a_move()),
        Err(error) => {
            let lost_rights = LostRights::default();
            let fault = Refusal { position: &position, san, error, lost_rights }.to_string();
            let (written, side) = (bare.trim().to_owned(), side_name(chess.turn()));
            Err(RequestError::Unplayable { written, fault, side })
        }
    }
}

struct Hearing<'a> {
    claim: Claim,
    /// It ends with the declared move, if there is one.
    sheet: &'a Scoresheet,
    /// These three stand where the claim is made, before any declared move.
    timeline: Timeline,
    now: Moment,
    chess: Chess,
    declared: Option<Move>,
}

impl Hearing<'_> {
    fn is_correct(&self) -> bool {
        match self.declared {
            Some(m) => self.timeline.may_declare(self.claim, &self.chess, m),
            None => self.holds_outright(),
        }
    }

    fn holds_outright(&self) -> bool {
        let open = self.timeline.open_claims(&self.chess);
        match self.claim {
            Claim::Threefold => open.threefold,
            Claim::Fifty => open.fifty,
        }
    }

    fn holding(&self, decision: Decision) -> String {
        let may = if decision == Decision::Upheld { "may" } else { "may not" };
        let rule = DrawRule::from(self.claim);
        let (how, paragraph) = match self.declared {
            Some(m) => (format!(", declaring {}", written(&self.chess, Ply::Move(m))), 1),
            None => (String::new(), 2),
        };
        let (side, name, article) = (side_name(self.chess.turn()), rule.name(), rule.article());
        format!("{side} {may} claim a draw by {name}{how} (FIDE article {article}.{paragraph})")
    }

    /// What follows from a claim that has failed, and what would have succeeded.
    fn advice(&self) -> Vec<String> {
        let (side, mut advice) = (side_name(self.chess.turn()), Vec::new());
        if let Some(ending) = Position::Chess(self.chess.clone()).ending() {
            return vec![format!("the game has already ended in {}", ending.name)];
        }
        let moves = self.timeline.moves_to_declare(self.claim, &self.chess);
        if self.holds_outright() {
            advice.push(format!("{side} could claim without declaring a move"));
        } else if !moves.is_empty() {
            let named = moves.iter().take(MOST_SUGGESTED);
            let named = named.map(|&m| written(&self.chess, Ply::Move(m)));
            let others = moves.len().saturating_sub(MOST_SUGGESTED) as u64;
            let others = (others > 0).then(|| counted(others, "other move"));
            advice.push(format!(
                "{side} could claim by declaring {}",
                listed(named.chain(others), "or")
            ));
        } else if let Some((first, needed_a_move)) = self.timeline.firsts.of_claim(self.claim) {
            let how = if needed_a_move { " by declaring a move" } else { "" };
            let (side, when) =
                (side_name(self.sheet.position(first).turn()), self.sheet.when(first));
            advice.push(format!(
                "{side} could have claimed {when}{how}, but played on (FIDE article 9.4)"
            ));
        }
        if self.declared.is_some() {
            advice.push("the declared move must now be played (FIDE article 9.5.3)".to_owned());
        }
        advice
    }

    fn earlier_draw(&self, laws: Laws) -> Option<String> {
        let Some((moment, rule)) = self.timeline.firsts.automatic_draw(laws) else {
            let is_dead = !self.chess.is_stalemate() && solver::is_dead(&self.chess, Effort::Fast);
            let note = "no claim is needed, because neither side can mate (FIDE article 5.2.2)";
            return is_dead.then(|| note.to_owned());
        };
        let already = if moment < self.now { "had already been" } else { "is" };
        let when = self.sheet.when(moment);
        Some(format!("with no claim, the game {already} drawn {when} by {}", rule.cited()))
    }
}
