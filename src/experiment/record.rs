//! A drive as a row of `drives.csv`.

use std::fmt::Write;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::Choice;
use super::plan::{Deal, Dealer, Plan};
use crate::football::{Drive, Formation, Outcome, Side, VARIANT_NAME};
use crate::output::report::{Text, unguarded};
use crate::pgn::Writer;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub drive: u64,
    /// The formation's name, or its piece list if it was drawn at random.
    pub offense: String,
    pub defense: String,
    pub offense_bot: String,
    pub defense_bot: String,
    pub outcome: Outcome,
    pub plies: u64,
    pub fen: String,
    pub moves: String,
    pub engine_fallbacks: u32,
    pub readings: String,
}

impl Record {
    /// For a drive that has ended.
    pub fn new(plan: &Plan, deal: Deal, drive: &Drive, engine_fallbacks: u32) -> Self {
        let pairing = &plan.pairings[deal.slot.pairing];
        let name = |choice: &Choice, drawn: Formation| match choice {
            Choice::Fixed(named) => Text(&named.name).harmless().into_owned(),
            Choice::Random => drawn.to_string(),
        };
        let mut moves = String::with_capacity(drive.moves().len() * 5);
        for m in drive.moves() {
            let _ = write!(moves, "{m} ");
        }
        moves.pop();
        Self {
            drive: deal.number,
            offense: name(&pairing.offense, deal.pair.offense),
            defense: name(&pairing.defense, deal.pair.defense),
            offense_bot: plan.bot(deal.slot, Side::Offense).to_string(),
            defense_bot: plan.bot(deal.slot, Side::Defense).to_string(),
            outcome: drive.outcome().expect("the drive has ended"),
            plies: drive.moves().len() as u64,
            fen: drive.start().to_string(),
            moves,
            engine_fallbacks,
            readings: plan.readings.to_string(),
        }
    }

    /// A hash that is the same for drives with the same start and moves.
    pub fn identity(&self) -> u64 {
        xxh3_64_with_seed(self.moves.as_bytes(), xxh3_64(self.fen.as_bytes()))
    }

    /// The drive, if the moves are legal and end it.
    pub fn replay(&self) -> Option<Drive> {
        let mut drive = Drive::new(self.fen.parse().ok()?, self.readings.parse().ok()?);
        for text in self.moves.split(' ') {
            let m = drive.position().uci_move(text, drive.readings());
            drive.play(m.filter(|_| drive.outcome().is_none())?);
        }
        drive.outcome().map(|_| drive)
    }

    /// The drive as a game of PGN, if its moves are legal.
    pub fn pgn(&self) -> Option<String> {
        let drive = self.replay()?;
        let tags = [
            ("Event", format!("{} against {}", unguarded(&self.offense), unguarded(&self.defense))),
            ("Round", self.drive.to_string()),
            ("White", self.offense_bot.clone()),
            ("Black", self.defense_bot.clone()),
            ("Variant", VARIANT_NAME.to_owned()),
            ("SetUp", "1".to_owned()),
            ("FEN", self.fen.clone()),
            ("Outcome", self.outcome.to_string()),
            ("Readings", self.readings.clone()),
        ];
        let mut writer = Writer::new(tags, self.outcome.result().parse().ok()?);
        let mut position = drive.start().clone();
        for &m in drive.moves() {
            let san = position.san(m, drive.readings());
            writer.play(position.move_number(), position.turn().color(), san);
            position.play(m);
        }
        Some(writer.finish())
    }

    /// Whether this could be the plan's drive of that number, as far as the rules can tell.
    pub fn is_sound(&self, dealer: &Dealer<'_>, number: u64) -> bool {
        let (Ok(deal), Some(drive)) = (dealer.deal(number), self.replay()) else {
            return false;
        };
        *drive.start() == deal.pair.start(dealer.plan.readings)
            && *self == Self::new(dealer.plan, deal, &drive, self.engine_fallbacks)
    }
}
