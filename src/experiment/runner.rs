//! Playing a plan's drives on every core, and handing them over in order.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::plan::Dealer;
use super::{Plan, Record, RunError, Sides};
use crate::bot::Players;
use crate::football::Drive;

/// Takes the next drives, in order.
pub type Sink<'a> = &'a mut dyn FnMut(&[Record]) -> Result<(), RunError>;

pub trait Runner {
    /// Plays these drives of the plan, giving them to `sink` as they finish.
    fn play(&mut self, plan: &Plan, numbers: Range<u64>, sink: Sink<'_>) -> Result<(), RunError>;
}

/// How far the workers may get ahead of the last drive handed over. It bounds the memory.
const LEAD: u64 = 2_048;

/// The longest that a finished drive waits to be handed over, once those before it are finished.
const HANDOVER: Duration = Duration::from_millis(100);

/// Plays on rayon's threads.
#[derive(Debug, Default)]
pub struct LocalRunner {
    /// Each bot's processor time, which is measured when sides switch.
    pub cpu_times: [Duration; 2],
}

impl Runner for LocalRunner {
    fn play(&mut self, plan: &Plan, numbers: Range<u64>, sink: Sink<'_>) -> Result<(), RunError> {
        let dealer = Dealer::new(plan);
        let queue = Queue {
            state: Mutex::new(State {
                next_due: numbers.start,
                unclaimed: numbers,
                finished: BTreeMap::new(),
                workers: rayon::current_num_threads(),
                failure: None,
                cpu_times: self.cpu_times,
            }),
            room: Condvar::new(),
            news: Condvar::new(),
        };
        let handed_over = rayon::in_place_scope(|scope| {
            scope.spawn_broadcast(|_, _| {
                let _shift = Shift(&queue);
                if let Err(error) = work(&dealer, &queue) {
                    queue.state().failure.get_or_insert(error);
                }
            });
            let handed_over = queue.hand_over(sink);
            queue.close();
            handed_over
        });
        let mut state = queue.state();
        self.cpu_times = state.cpu_times;
        handed_over.and(state.failure.take().map_or(Ok(()), Err))
    }
}

fn work(dealer: &Dealer<'_>, queue: &Queue) -> Result<(), RunError> {
    let plan = dealer.plan;
    let mut claimed = queue.exchange(None);
    if claimed.is_none() {
        return Ok(());
    }
    let mut players = Players::new(plan.bots, &plan.engine_command()?, plan.readings)?;
    if plan.sides == Sides::Switching {
        players.start_clocks();
    }
    while let Some(number) = claimed {
        let deal = dealer.deal(number)?;
        let mut drive = Drive::new(deal.pair.start(plan.readings), plan.readings);
        let played = players.play(&mut drive, deal.slot.on_offense, deal.seed);
        let fallbacks = played.map_err(|error| RunError::Drive { drive: number, error })?;
        claimed = queue.exchange(Some(Record::new(plan, deal, &drive, fallbacks)));
    }
    for (total, spent) in queue.state().cpu_times.iter_mut().zip(players.cpu_times()) {
        *total += spent;
    }
    Ok(())
}

#[derive(Debug)]
struct Queue {
    state: Mutex<State>,
    /// Wakes workers who were too far ahead.
    room: Condvar,
    /// Wakes the thread that hands drives over, before its time.
    news: Condvar,
}

#[derive(Debug)]
struct State {
    unclaimed: Range<u64>,
    finished: BTreeMap<u64, Record>,
    next_due: u64,
    workers: usize,
    failure: Option<RunError>,
    cpu_times: [Duration; 2],
}

impl Queue {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes a worker's finished drive, and gives him the number of his next.
    fn exchange(&self, finished: Option<Record>) -> Option<u64> {
        let mut state = self.state();
        if let Some(record) = finished {
            state.finished.insert(record.drive, record);
        }
        if state.finished.len() as u64 == LEAD / 2 {
            self.news.notify_one();
        }
        let too_far = |state: &mut State| {
            !state.unclaimed.is_empty() && state.unclaimed.start >= state.next_due + LEAD
        };
        self.room
            .wait_while(state, too_far)
            .unwrap_or_else(PoisonError::into_inner)
            .unclaimed
            .next()
    }

    fn hand_over(&self, sink: Sink<'_>) -> Result<(), RunError> {
        let mut due = Vec::new();
        loop {
            let mut state = self.state();
            if state.workers > 0 {
                state = self
                    .news
                    .wait_timeout(state, HANDOVER)
                    .unwrap_or_else(PoisonError::into_inner)
                    .0;
            }
            let State { finished, next_due, .. } = &mut *state;
            while let Some(record) = finished.remove(next_due) {
                due.push(record);
                *next_due += 1;
            }
            let over = state.workers == 0;
            drop(state);
            self.room.notify_all();
            sink(&due)?;
            due.clear();
            if over {
                return Ok(());
            }
        }
    }

    /// Lets no further drive begin.
    fn close(&self) {
        self.state().unclaimed.end = 0;
        self.room.notify_all();
    }
}

/// A worker's time on the queue. However it ends, the others finish their drives and stop.
struct Shift<'a>(&'a Queue);

impl Drop for Shift<'_> {
    fn drop(&mut self) {
        self.0.close();
        self.0.state().workers -= 1;
        self.0.news.notify_one();
    }
}
