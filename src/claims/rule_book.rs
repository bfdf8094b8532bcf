//! Each rule set as data, beside its citations. Nothing else in `claims` asks which one applies.

use super::DrawRule;
use super::material::Material;

/// A rule's number in its book. The sites number nothing, so there it is the rule's subject.
pub type Article = &'static str;

#[derive(Debug)]
pub struct RuleBook {
    /// As it follows "under".
    pub name: &'static str,
    /// What stands before an article in a citation.
    source: &'static str,
    pub checkmate: Article,
    pub stalemate: Article,
    /// The positions that end a game as drawn.
    pub dead: (DeadPositions, Article),
    /// In the order of [`DrawRule`].
    counts: [(Effect, Article); 4],
    pub same_position: Article,
    /// Absent where no arbiter hears claims.
    pub procedure: Option<ClaimProcedure>,
    /// A fallen flag loses by this article, unless one of the exceptions holds.
    pub flag: Article,
    pub flag_exceptions: &'static [FlagException],
    /// The articles, if any, by which these losses are draws against a side that cannot mate.
    pub resignation: Option<Article>,
    pub illegal_moves: Option<Article>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeadPositions {
    /// No series of legal moves mates either king.
    NoMate,
    /// No mate could be set up with the men that are left.
    InsufficientMaterial,
    /// At most one bishop or knight each, or two knights against a lone king.
    MinorPieces,
}

/// What happens when a [`DrawRule`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    None,
    MayBeClaimed,
    /// By the director, with no claim.
    MayBeDeclared,
    EndsGame,
    /// Only if the occurrences came on consecutive alternate moves.
    EndsGameIfConsecutive,
}

#[derive(Clone, Copy, Debug)]
pub struct ClaimProcedure {
    /// What a claim's article ends in with a declared move, and without one.
    pub paragraphs: [&'static str; 2],
    /// A claim that is not made lapses.
    pub lapse: Article,
    /// After a wrong claim, the declared move must be played.
    pub declared_move: Article,
    /// What the opponent gets for a wrong claim, with its citation.
    pub penalty: &'static str,
}

/// A state of the opponent's that makes a fallen flag a draw.
#[derive(Debug, PartialEq, Eq)]
pub struct FlagException {
    pub condition: FlagCondition,
    pub article: Article,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlagCondition {
    Has(Material),
    HasWithoutForcedWin(Material),
    /// No series of legal moves, however bad, lets the opponent mate.
    CannotMate,
}

const fn draw_if(condition: FlagCondition, article: Article) -> FlagException {
    FlagException { condition, article }
}

impl RuleBook {
    /// As in `FIDE article 6.9`.
    pub fn cite(&self, article: &str) -> String {
        format!("{} {article}", self.source)
    }

    pub fn effect(&self, rule: DrawRule) -> Effect {
        self.counts[rule as usize].0
    }

    pub fn article(&self, rule: DrawRule) -> Article {
        self.counts[rule as usize].1
    }

    /// A rule's name with its citation.
    pub fn cited(&self, rule: DrawRule) -> String {
        format!("{} ({})", rule.name(), self.cite(self.article(rule)))
    }
}

/// The FIDE Laws of Chess. Every edition is cited by the numbers, and with the penalty, of this one.
pub const FIDE_2023: RuleBook = RuleBook {
    name: "FIDE's Laws",
    source: "FIDE article",
    checkmate: "5.1.1",
    stalemate: "5.2.1",
    dead: (DeadPositions::NoMate, "5.2.2"),
    counts: fide_counts(Effect::EndsGame, Effect::EndsGame),
    same_position: "9.2.3",
    procedure: Some(ClaimProcedure {
        paragraphs: [".1", ".2"],
        lapse: "9.4",
        declared_move: "9.5.3",
        penalty: "two minutes more, or one in rapid and blitz (FIDE articles 9.5.3 and A.3)",
    }),
    flag: "6.9",
    flag_exceptions: &[draw_if(FlagCondition::CannotMate, "6.9")],
    resignation: Some("5.1.2"),
    illegal_moves: Some("7.5.5"),
};

pub const FIDE_2017: RuleBook =
    RuleBook { name: "FIDE's Laws before 2023", resignation: None, ..FIDE_2023 };

pub const FIDE_2014: RuleBook = RuleBook {
    name: "FIDE's Laws before July 2017",
    counts: fide_counts(Effect::EndsGameIfConsecutive, Effect::EndsGame),
    ..FIDE_2017
};

pub const FIDE_1997: RuleBook = RuleBook {
    name: "FIDE's Laws before July 2014",
    counts: fide_counts(Effect::None, Effect::None),
    illegal_moves: None,
    ..FIDE_2014
};

/// These Laws listed the drawn endings, in their article 10.4, and had no general rule.
pub const FIDE_BEFORE_1997: RuleBook = RuleBook {
    name: "FIDE's Laws before July 1997",
    dead: (DeadPositions::InsufficientMaterial, "10.4 of that time"),
    flag_exceptions: &[draw_if(FlagCondition::Has(Material::LoneKing), "6.9")],
    ..FIDE_1997
};

const fn fide_counts(fivefold: Effect, seventyfive: Effect) -> [(Effect, Article); 4] {
    let claimed = Effect::MayBeClaimed;
    [(claimed, "9.2"), (claimed, "9.3"), (fivefold, "9.6.1"), (seventyfive, "9.6.2")]
}

/// US Chess's Official Rules of Chess, 7th edition.
pub const US_CHESS: RuleBook = RuleBook {
    name: "US Chess rules",
    source: "US Chess rule",
    checkmate: "13A",
    stalemate: "14A",
    dead: (DeadPositions::NoMate, "14D"),
    counts: [
        (Effect::MayBeClaimed, "14C"),
        (Effect::MayBeClaimed, "14F"),
        (Effect::MayBeDeclared, "14K"),
        (Effect::MayBeDeclared, "14K"),
    ],
    same_position: "14C",
    procedure: Some(ClaimProcedure {
        paragraphs: ["", ""],
        lapse: "14C",
        declared_move: "14C",
        penalty: "two minutes more (US Chess rules 14C and 14F)",
    }),
    flag: "13C",
    flag_exceptions: &[
        draw_if(FlagCondition::Has(Material::LoneKing), "14E1"),
        draw_if(FlagCondition::HasWithoutForcedWin(Material::LoneMinorPiece), "14E2"),
        draw_if(FlagCondition::HasWithoutForcedWin(Material::TwoKnightsAgainstNoPawns), "14E3"),
        draw_if(FlagCondition::CannotMate, "14D4"),
    ],
    resignation: None,
    illegal_moves: None,
};

/// `InsufficientMatingMaterial` and `Variant` in Lichess's scalachess library.
pub const LICHESS: RuleBook = RuleBook {
    name: "Lichess's rules",
    source: "Lichess's rule on",
    checkmate: "checkmate",
    stalemate: "stalemate",
    dead: (DeadPositions::InsufficientMaterial, "insufficient material"),
    counts: site_counts(Effect::MayBeClaimed),
    same_position: "repetition",
    procedure: None,
    flag: "timeouts",
    flag_exceptions: &[draw_if(FlagCondition::Has(Material::Insufficient), "timeouts")],
    resignation: None,
    illegal_moves: None,
};

/// Chess.com's help pages on insufficient material, and "My opponent ran out of time. Why was it a
/// draw?"
pub const CHESS_COM: RuleBook = RuleBook {
    name: "Chess.com's rules",
    source: "Chess.com's rule on",
    dead: (DeadPositions::MinorPieces, "insufficient material"),
    counts: site_counts(Effect::EndsGame),
    flag_exceptions: &[
        draw_if(FlagCondition::Has(Material::LoneKing), "timeouts"),
        draw_if(FlagCondition::Has(Material::LoneMinorPiece), "timeouts"),
    ],
    ..LICHESS
};

const fn site_counts(threefold: Effect) -> [(Effect, Article); 4] {
    let ends = Effect::EndsGame;
    [(threefold, "repetition"), (ends, "fifty moves"), (ends, "repetition"), (ends, "fifty moves")]
}
