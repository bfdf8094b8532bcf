//! From a wrong count down to the position at fault.

use shakmaty::uci::UciMove;

use super::{Audit, Error, Examiner, WrongMove};
use crate::perft::{Depth, Nodes, Route};

#[derive(Clone, Debug)]
pub struct Finding {
    /// From the position that was counted to the one at fault.
    pub route: Route,
    /// The simplest way to set the engine up that shows the fault, at `depth`.
    pub request: Route,
    pub depth: Depth,
    pub flaw: Flaw,
    pub blame: Blame,
}

#[derive(Clone, Debug)]
pub enum Flaw {
    Moves {
        wrong: Vec<WrongMove>,
        off_board: Vec<String>,
    },
    /// The count under one move is wrong, though it is right when asked for alone.
    Subtree {
        name: UciMove,
        ours: Nodes,
        theirs: Nodes,
    },
    /// The total is wrong, though the count under each move is right.
    Total {
        ours: Nodes,
        theirs: Nodes,
    },
    /// The number of moves is wrong, and the engine does not say what they are.
    Unlisted {
        ours: Nodes,
        theirs: Nodes,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    /// The fault shows when the position is set up directly.
    Generator,
    /// It shows only when the position is reached by moves.
    Make,
    /// It shows only in the middle of a count, after other moves have been tried and taken back.
    Unmake,
    /// The engine's lines are right, and their sum is not.
    Addition,
}

impl Examiner<'_> {
    /// Follows up `audit`, which was made of `route` at `depth` and is not clean.
    pub fn investigate(
        &mut self,
        route: &Route,
        depth: Depth,
        audit: Audit,
    ) -> Result<Finding, Error> {
        let mut trail = Trail { route: route.clone(), request: route.clone(), depth, audit };
        // The shallowest wrong count gives the shortest way to the fault.
        for depth in 1..depth {
            if let Some((_, audit)) = self.first_to_fail([route.clone()], depth)? {
                (trail.depth, trail.audit) = (depth, audit);
                break;
            }
        }
        // Of the moves that the user gave, keep only those that the fault needs.
        let shorter: Vec<_> = std::iter::successors(route.shortened(), Route::shortened).collect();
        if let Some(shortest) = self.first_to_fail(shorter.into_iter().rev(), trail.depth)? {
            (trail.request, trail.audit) = shortest;
        }
        while let Some(next) = self.step(&trail)? {
            trail = next;
        }
        // Some engines list their moves only from depth 2.
        if trail.depth == 1 && !trail.audit.has_wrong_moves() && trail.audit.listed.is_empty() {
            let Audit { wrong_moves, off_board, .. } = self.audit(&trail.request, 2)?;
            trail.audit = Audit { wrong_moves, off_board, ..trail.audit };
        }
        Ok(trail.conclude())
    }

    /// A smaller count that is wrong too.
    fn step(&mut self, trail: &Trail) -> Result<Option<Trail>, Error> {
        let Trail { route, request, depth, audit } = trail;
        if *depth == 1 {
            return Ok(None);
        }
        if audit.has_wrong_moves() {
            let found = self.first_to_fail([request.clone()], 1)?;
            let route = route.clone();
            return Ok(found.map(|(request, audit)| Trail { route, request, depth: 1, audit }));
        }
        for branch in audit.suspects.iter().map(|suspect| &suspect.branch) {
            let onward = |route: &Route| route.then(branch.name, branch.position.clone());
            // Setting up directly comes first, so that a request keeps only moves that matter.
            let ways = [Route::to(branch.position.clone()), onward(request)];
            if let Some((request, audit)) = self.first_to_fail(ways, depth - 1)? {
                return Ok(Some(Trail { route: onward(route), request, depth: depth - 1, audit }));
            }
        }
        Ok(None)
    }

    fn first_to_fail(
        &mut self,
        requests: impl IntoIterator<Item = Route>,
        depth: Depth,
    ) -> Result<Option<(Route, Audit)>, Error> {
        for request in requests {
            let audit = self.audit(&request, depth)?;
            if !audit.is_clean() {
                return Ok(Some((request, audit)));
            }
        }
        Ok(None)
    }
}

/// The smallest wrong count so far. Its fields are those of a [`Finding`].
struct Trail {
    route: Route,
    request: Route,
    depth: Depth,
    audit: Audit,
}

impl Trail {
    fn conclude(self) -> Finding {
        let Self { route, request, depth, audit } = self;
        let has_wrong_moves = audit.has_wrong_moves();
        let Audit { ours, theirs, listed, wrong_moves: wrong, off_board, suspects } = audit;
        let subtree = suspects.iter().find_map(|suspect| {
            let (name, ours) = (suspect.branch.name, suspect.ours);
            Some(Flaw::Subtree { name, ours, theirs: suspect.theirs? })
        });
        let flaw = match subtree {
            _ if has_wrong_moves => Flaw::Moves { wrong, off_board },
            Some(subtree) => subtree,
            None if depth == 1 && listed.is_empty() => Flaw::Unlisted { ours, theirs },
            None => Flaw::Total { ours, theirs },
        };
        let blame = match flaw {
            Flaw::Total { .. } if !listed.is_empty() => Blame::Addition,
            _ if depth > 1 => Blame::Unmake,
            _ if request.moves.is_empty() => Blame::Generator,
            _ => Blame::Make,
        };
        Finding { route, request, depth, flaw, blame }
    }
}
