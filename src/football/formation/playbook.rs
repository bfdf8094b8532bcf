//! Named formations: the ones that ship, and a user's file of them as a spreadsheet saves it.

use std::collections::{HashMap, HashSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use super::table::{self, NotAPlaybook, PlaybookRow};
use super::{Formation, SetupFaults, written};
use crate::football::{Backs, Rules, Side};
use crate::keyword::{folded, nearest};
use crate::output::text::listed;

/// Words that stand where a name could, so that no formation may have them.
const RESERVED: [&str; 2] = ["all", "random"];

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NamedFormation {
    pub name: String,
    #[serde(rename = "pieces")]
    pub formation: Formation,
}

/// A formation with no name goes by its piece list.
impl From<Formation> for NamedFormation {
    fn from(formation: Formation) -> Self {
        Self { name: formation.to_string(), formation }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Playbook(Vec<NamedFormation>);

/// A row that is not a legal formation with a name of its own.
#[derive(Debug, PartialEq, Eq)]
pub struct RowFault {
    pub line: usize,
    pub name: String,
    pub problem: RowProblem,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum RowProblem {
    #[error("the formation has no name")]
    Unnamed,
    #[error("this word has its own meaning on the command line; choose another name")]
    Reserved,
    #[error("another {0} has this name; rename one of them")]
    Repeated(Side),
    #[error("the side is `{0}`, and must be offense or defense")]
    Side(String),
    #[error("the row has no pieces")]
    NoPieces,
    #[error(transparent)]
    Setup(#[from] SetupFaults),
}

impl fmt::Display for RowFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name.as_str() {
            "" => write!(f, "{}: {}", self.line, self.problem),
            name => write!(f, "{}: `{name}`: {}", self.line, self.problem),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum LookupError {
    #[error("no formation is named `{name}`; {advice}")]
    Unknown { name: String, advice: String },
    #[error("{name} is a formation of the {}, not of the {wanted}", !*.wanted)]
    OtherSide { name: String, wanted: Side },
    #[error("{list} is not a legal formation: {faults}")]
    Illegal { list: String, faults: SetupFaults },
    #[error("no built-in {0} has the backs {1}; give your own with --formations")]
    NoneBuiltIn(Side, Backs),
    #[error("a pair is an offense and a defense: {0}")]
    NotAPair(Box<Self>),
}

impl Playbook {
    pub fn built_in() -> Self {
        let file = include_str!("../../../data/formations.csv");
        Self::read(file, Rules::default()).expect("the shipped file is a table").0
    }

    /// The sound rows of a CSV file, and what is wrong with each of the others.
    pub fn read(text: &str, readings: Rules) -> Result<(Self, Vec<RowFault>), NotAPlaybook> {
        let (mut playbook, mut faults, mut taken) = (Self::default(), Vec::new(), HashSet::new());
        for row in table::rows(text)? {
            let added =
                formation(&row, readings).and_then(|f| playbook.add(&row.name, f, &mut taken));
            if let Err(problem) = added {
                faults.push(RowFault { line: row.line, name: row.name, problem });
            }
        }
        Ok((playbook, faults))
    }

    /// `taken` holds the side and the lower-case name of each formation so far.
    fn add(
        &mut self,
        name: &str,
        formation: Formation,
        taken: &mut HashSet<(Side, String)>,
    ) -> Result<(), RowProblem> {
        let side = formation.side();
        if name.is_empty() {
            Err(RowProblem::Unnamed)
        } else if RESERVED.iter().any(|word| same_name(word, name)) {
            Err(RowProblem::Reserved)
        } else if !taken.insert((side, name.to_lowercase())) {
            Err(RowProblem::Repeated(side))
        } else {
            self.0.push(NamedFormation { name: name.to_owned(), formation });
            Ok(())
        }
    }

    pub fn all(&self) -> &[NamedFormation] {
        &self.0
    }

    pub fn of(&self, side: Side) -> impl Iterator<Item = &NamedFormation> {
        self.0.iter().filter(move |named| named.formation.side() == side)
    }

    /// Its own name, or else that of the first formation here with the same men, or its piece list.
    pub fn name_of<'a>(&'a self, named: &'a NamedFormation) -> &'a str {
        let is_unnamed = *named == named.formation.into();
        let same = self.0.iter().find(|known| is_unnamed && known.formation == named.formation);
        &same.unwrap_or(named).name
    }

    /// Those of the formations that these rules allow.
    pub fn under(self, readings: Rules) -> Self {
        let allowed = |NamedFormation { name, formation }| {
            Some(NamedFormation { name, formation: formation.under(readings).ok()? })
        };
        Self(self.0.into_iter().filter_map(allowed).collect())
    }

    /// Adds the formations of another file, but not one that is here already. One whose name is
    /// taken gets `source` after it, and the first new name is returned.
    pub fn join(&mut self, other: Self, source: &str) -> Option<String> {
        let key = |named: &NamedFormation| (named.formation.side(), named.name.to_lowercase());
        let mut taken: HashMap<_, _> =
            self.0.iter().map(|named| (key(named), named.formation)).collect();
        let mut renamed = None;
        for mut named in other.0 {
            while taken.get(&key(&named)).is_some_and(|&holder| holder != named.formation) {
                named.name = format!("{} ({source})", named.name);
                renamed.get_or_insert_with(|| named.name.clone());
            }
            if taken.insert(key(&named), named.formation).is_none() {
                self.0.push(named);
            }
        }
        renamed
    }

    /// These formations, then the built-in ones, which a lookup turns to next.
    pub fn and_built_in(mut self) -> Self {
        self.0.extend(Self::built_in().0);
        self
    }

    /// A side's formations here, or else the built-in ones that the rules allow.
    pub fn or_built_in(
        &self,
        side: Side,
        readings: Rules,
    ) -> Result<Vec<NamedFormation>, LookupError> {
        let built_in = Self::built_in().under(readings);
        let playbook =
            [self, &built_in].into_iter().find(|playbook| playbook.of(side).next().is_some());
        Ok(playbook
            .ok_or(LookupError::NoneBuiltIn(side, readings.backs(side)))?
            .of(side)
            .cloned()
            .collect())
    }

    /// Whether a file has formations that are neither built in nor named as drawn ones are.
    pub fn has_original_work(text: &str) -> bool {
        let built_in = Self::built_in();
        let is_ours = |named: &NamedFormation| {
            built_in.0.contains(named)
                || named.name.starts_with(&format!("{}-", named.formation.side()))
        };
        Self::read(text, Rules::default())
            .is_ok_and(|(read, faults)| !faults.is_empty() || !read.0.iter().all(is_ours))
    }

    /// The formation that one word stands for, or the pair of two words or of a board with both sides.
    pub fn find_one_or_pair(
        &self,
        words: &[String],
        readings: Rules,
    ) -> Result<Vec<NamedFormation>, LookupError> {
        let is_pair =
            |text| Formation::parse(text, None, readings).is_err_and(|f| f.is_both_sides());
        let (first, second) = match words {
            [board] if is_pair(board) => {
                (self.find(board, Some(Side::Offense), readings)?, Some(board))
            }
            _ => match self.find(&words[0], None, readings) {
                Ok(first) => (first, words.get(1)),
                // A name with a space in it may have been typed without quotes.
                Err(error) => (self.find(&words.join(" "), None, readings).or(Err(error))?, None),
            },
        };
        let second = second.map(|word| self.find(word, Some(!first.formation.side()), readings));
        let second = second.transpose().map_err(|error| LookupError::NotAPair(error.into()))?;
        Ok([first].into_iter().chain(second).collect())
    }

    /// The formation that a name, a piece list, a FEN or a diagram stands for, on the given side or on either.
    pub fn find(
        &self,
        text: &str,
        side: Option<Side>,
        readings: Rules,
    ) -> Result<NamedFormation, LookupError> {
        let fits = |named: &&NamedFormation| side.is_none_or(|side| side == named.formation.side());
        let exactly = self.0.iter().filter(|named| same_name(&named.name, text));
        let loosely = self.0.iter().filter(|named| folded(&named.name) == folded(text));
        let mut matches = exactly.chain(loosely.filter(|_| !folded(text).is_empty()));
        if let Some(named) = matches.clone().find(fits) {
            let name = named.name.clone();
            return match named.formation.under(readings) {
                Ok(formation) => Ok(NamedFormation { name, formation }),
                Err(faults) => Err(LookupError::Illegal { list: quoted(&name), faults }),
            };
        }
        if let (Some(named), Some(wanted)) = (matches.next(), side) {
            return Err(LookupError::OtherSide { name: quoted(&named.name), wanted });
        }
        if written::looks_like_men(text) {
            let name = quoted(text);
            let parsed = Formation::parse(text, side, readings).map(NamedFormation::from);
            return parsed.map_err(|faults| match (side, Formation::parse(text, None, readings)) {
                (Some(wanted), Ok(_)) => LookupError::OtherSide { name, wanted },
                _ => LookupError::Illegal { list: name, faults },
            });
        }
        let names = || self.0.iter().filter(fits).map(|named| named.name.as_str());
        let advice = match nearest(text, names().chain(RESERVED)) {
            _ if RESERVED.iter().any(|word| same_name(word, text)) => {
                "this needs a name or a piece list, and `formations list` or `sample` gives some"
                    .to_owned()
            }
            _ if text.to_lowercase().ends_with(".csv") => {
                "give a file with --formations, and then a name from it".to_owned()
            }
            _ if text.contains(',') => "give one name at a time".to_owned(),
            Some(name) => format!("did you mean `{name}`?"),
            None => {
                let names = listed(names().take(8), "or");
                format!("give a piece list, your file with --formations, or a name such as {names}")
            }
        };
        Err(LookupError::Unknown { name: text.to_owned(), advice })
    }
}

fn same_name(one: &str, other: &str) -> bool {
    one.trim().to_lowercase() == other.trim().to_lowercase()
}

/// A formation as a message calls it.
fn quoted(text: &str) -> String {
    if text.trim().contains('\n') { "the diagram".to_owned() } else { format!("`{text}`") }
}

fn formation(row: &PlaybookRow, readings: Rules) -> Result<Formation, RowProblem> {
    let side = match row.side.as_str() {
        "" => None,
        word => Some(table::side(word).ok_or_else(|| RowProblem::Side(word.to_owned()))?),
    };
    match row.pieces.as_str() {
        "" => Err(RowProblem::NoPieces),
        text => Ok(Formation::parse(text, side, readings)?),
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::Role;

    use super::*;
    use crate::football::Pair;

    const LIST: &str = "Kd2 Ra4 Rg4 Bh3 Nc2 Ne2 b4 c4 d4 e4 f4";

    #[test]
    fn shipped_formations_are_legal_and_defend_their_rooks() {
        let (playbook, faults) =
            Playbook::read(include_str!("../../../data/formations.csv"), Rules::default()).unwrap();
        assert_eq!(faults, []);
        // The ones that `balance` found are here for their results, not for their looks.
        let designed = |side: Side| {
            playbook.of(side).filter(move |named| !named.name.contains(&format!("-{side}-")))
        };
        assert!(Side::BOTH.iter().all(|&side| designed(side).count() >= 8));
        for (offense, defense) in designed(Side::Offense).zip(designed(Side::Defense)) {
            let start = Pair::of(offense.formation, defense.formation).start(Rules::default());
            for (named, side) in [(offense, Side::Offense), (defense, Side::Defense)] {
                let mut rooks = (start.by_role(Role::Rook) & start.men(side)).into_iter();
                assert!(rooks.all(|rook| start.is_attacked_by(side, rook)), "{}", named.name);
            }
        }
    }

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        let plain = format!("name,side,pieces\nFlèche,offense,{LIST}\n");
        let utf16: Vec<u8> = format!("\u{feff}{}", plain.replace(',', "\t"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        let files = [
            format!("\u{feff}Our plays;;\r\n;;\r\n NAME ; Side;Pieces\r\n\r\n Flèche ;OFFENSE; {LIST} \r\n;;\r\n").into_bytes(),
            format!("sep=,\rpieces,notes,name\r\"{}\",\"two\rlines\",Flèche", LIST.replace(' ', ", ")).into_bytes(),
            format!("name, side, pieces\n# a remark\n\"Flèche\", \"Offence\", \"{LIST}\"\nname,side,pieces\n").into_bytes(),
            encoding_rs::WINDOWS_1252.encode(&plain).0.into_owned(),
            utf16,
        ];
        for file in files {
            let saved = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&saved, file).unwrap();
            let text = crate::input::Loader::default().read_to_string(saved.path()).unwrap();
            let (playbook, faults) = Playbook::read(&text, Rules::default()).unwrap();
            assert_eq!((playbook.all().len(), faults), (1, Vec::new()));
            let found = playbook.find("FLÈCHE", Some(Side::Offense), Rules::default()).unwrap();
            assert_eq!(
                (found.name.as_str(), found.formation.to_string().as_str()),
                ("Flèche", LIST)
            );
        }
    }

    #[test]
    fn columns_are_found_under_their_usual_titles() {
        for [file] in crate::fixtures::table("formation-files") {
            let (playbook, faults) =
                Playbook::read(&file.replace("\\n", "\n"), Rules::default()).unwrap();
            let read: Vec<_> =
                playbook.all().iter().map(|n| format!("{}: {}", n.name, n.formation)).collect();
            assert_eq!((read, faults), (vec![format!("a1: {LIST}")], Vec::new()), "{file}");
        }
    }

    #[test]
    fn every_bad_row_is_reported_at_its_line() {
        let file = format!(
            "name,side,pieces\na,offense,{LIST}\n\n\nA,offense,{LIST}\nall,offense,{LIST}\n\
             ,offense,{LIST}\nb,attack,{LIST}\nTotal: 5\n"
        );
        let (_, faults) = Playbook::read(&file, Rules::default()).unwrap();
        let found: Vec<_> = faults.into_iter().map(|fault| (fault.line, fault.problem)).collect();
        let expected = [
            (5, RowProblem::Repeated(Side::Offense)),
            (6, RowProblem::Reserved),
            (7, RowProblem::Unnamed),
            (8, RowProblem::Side("attack".to_owned())),
            (9, RowProblem::NoPieces),
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn a_file_with_no_table_says_what_it_lacks() {
        let error = |file: &str| Playbook::read(file, Rules::default()).unwrap_err();
        assert_eq!(error(""), NotAPlaybook::NoHeader);
        assert_eq!(error("name,side,pieces\n,,\n"), NotAPlaybook::Empty);
        let two = format!("name,position,fen\na,{LIST},8/8/8/8/RPPPPPR1/7B/2NKN3/8\n");
        assert!(error(&two).to_string().starts_with("both `position` and `fen` hold formations"));
    }

    #[test]
    fn an_unclosed_quote_is_refused_and_a_note_of_several_lines_is_not() {
        let read = |file: &str| Playbook::read(file, Rules::default());
        for men in [LIST, &LIST.replace(' ', ", "), "8/8/8/8/RPPPPPR1/7B/2NKN3/8"] {
            let file = format!("name,pieces,notes\na,{LIST},\"big one\nb,{men},\n");
            assert_eq!(read(&file).unwrap_err(), NotAPlaybook::UnclosedQuote(2), "{men}");
        }
        let file = format!("name,pieces,notes\na,{LIST},\"big,\nand, I think, slow\"\nb,{LIST},\n");
        assert_eq!(read(&file).unwrap().0.all().len(), 2);
    }
}
