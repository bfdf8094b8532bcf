//! The network's weights and arithmetic, all in integers.
//!
//! The first layer sums a row of [`WIDTH`] weights for each feature. Its two halves are clipped and
//! multiplied, and feed two small heads for each side to move: one values the position, and the
//! other scores its quiet moves.
//!
//! Each loop is written once, and compiled for every set of vector instructions and for none. They
//! give the same integers, because sums wrap alike in any order.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x32, i32x16, u16x32};

use super::move_features::MoveFeatures;
use super::{features, move_features};
use crate::bot::score::Score;
use crate::football::Side;

const LANES: usize = 32;
const WIDTH: usize = 128;
/// The vectors in a row of the first layer.
const ROW: usize = WIDTH / LANES;
/// A hidden layer takes the `WIDTH / 2` products two at a time.
const PAIRS: usize = WIDTH / 4;

/// A weight or a unit of 1.0 is `1 << SCALE`, and so is a score of one logit.
const SCALE: u32 = 8;
/// The same for a product, which loses two bits to fit in a lane.
const PRODUCT_SCALE: u32 = 2 * SCALE - 2;

/// `scripts/tune` writes the fields of [`Network`] in order, as little-endian 16-bit numbers.
static WEIGHTS: &[u8] = include_bytes!("../../../data/network.bin");

static NETWORK: LazyLock<Network> = LazyLock::new(|| {
    const MISFIT: &str = "the network was trained on these features";
    let mut numbers = WEIGHTS.as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes));
    let network =
        Network::read(&mut || Lanes(std::array::from_fn(|_| numbers.next().expect(MISFIT))));
    assert!(numbers.next().is_none(), "{MISFIT}");
    network
});

/// One cache line, and the widest vector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
struct Lanes([i16; LANES]);

impl Lanes {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> i16x32<S> {
        i16x32::from_slice(simd, &self.0)
    }
}

/// Sixteen hidden units, with the weights of two inputs side by side for each.
#[derive(Debug)]
struct Dense {
    weights: [Lanes; PAIRS],
    /// Every second lane is zero.
    biases: Lanes,
}

#[derive(Debug)]
struct Heads {
    value: Dense,
    /// The weights of the value's units, laid out as their biases are.
    output: Lanes,
    policy: [Dense; 2],
}

#[derive(Debug)]
struct Network {
    first: Box<[[Lanes; ROW]]>,
    moves: Box<[Lanes]>,
    heads: [Heads; 2],
}

impl Network {
    fn read(next: &mut impl FnMut() -> Lanes) -> Self {
        use std::array::from_fn;
        fn dense(next: &mut impl FnMut() -> Lanes) -> Dense {
            Dense { weights: from_fn(|_| next()), biases: next() }
        }
        Self {
            first: (0..features::COUNT).map(|_| from_fn(|_| next())).collect(),
            moves: (0..move_features::COUNT).map(|_| next()).collect(),
            heads: from_fn(|_| Heads {
                value: dense(next),
                output: next(),
                policy: from_fn(|_| dense(next)),
            }),
        }
    }
}

/// The first layer for one position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Accumulator {
    /// The rows of where the men stand, which the next position's are made from.
    placement: [Lanes; ROW],
    /// The layer's outputs, two to a number.
    products: [i32; PAIRS],
}

impl Accumulator {
    /// For a board with no men.
    pub const EMPTY: Self = Self { placement: [Lanes([0; _]); _], products: [0; _] };

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> [i16x32<S>; ROW] {
        let mut sums = [i16x32::splat(simd, 0); ROW];
        for (sum, lanes) in sums.iter_mut().zip(&self.placement) {
            *sum = lanes.load(simd);
        }
        sums
    }
}

/// How a position's features differ from those in an [`Accumulator`].
#[derive(Debug)]
pub struct Update<'a> {
    pub base: &'a Accumulator,
    pub added: &'a [u16],
    pub removed: &'a [u16],
}

/// The network, and the instructions that it runs on.
#[derive(Clone, Copy, Debug)]
pub struct Inference {
    network: &'static Network,
    level: Level,
}

impl Inference {
    /// On the widest vectors that this processor has.
    pub fn fastest() -> Self {
        Self { network: &NETWORK, level: Level::new() }
    }

    /// Every way in which this processor can run the network, with its name.
    pub fn available() -> Vec<(&'static str, Self)> {
        let mut levels = vec![("portable", Some(Level::fallback()))];
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        levels.extend([
            ("SSE2", Level::new().as_sse2().map(Level::Sse2)),
            ("AVX2", Level::new().as_avx2().map(Level::Avx2)),
            ("AVX-512", Level::new().as_avx512().map(Level::Avx512)),
        ]);
        #[cfg(target_arch = "aarch64")]
        levels.push(("NEON", Level::new().as_neon().map(Level::Neon)));
        let on =
            |(name, level): (_, Option<_>)| Some((name, Self { level: level?, ..Self::fastest() }));
        levels.into_iter().filter_map(on).collect()
    }

    /// Does some work with the instructions that come with these vectors, such as those that count
    /// and find bits. Only code that is inlined into `work` gets them.
    #[inline(always)]
    pub fn accelerate<T>(self, work: impl FnOnce() -> T) -> T {
        dispatch!(self.level, _ => work())
    }

    /// Tells an accumulator where the men stand.
    #[inline]
    pub fn place(self, update: &Update<'_>, into: &mut Accumulator) {
        dispatch!(self.level, simd => self.network.place(simd, update, into));
    }

    /// Completes an accumulator with the features that count for its position only, and returns the
    /// network's share of the score for the offense.
    #[inline]
    pub fn value(self, turn: Side, tactics: &[u16], into: &mut Accumulator) -> Score {
        dispatch!(self.level, simd => self.network.value(simd, turn, tactics, into))
    }

    /// Scores quiet moves by the logarithm of their odds of being the best, on the scale of scores.
    #[inline]
    pub fn policy(
        self,
        turn: Side,
        from: &Accumulator,
        moves: &[MoveFeatures],
        scores: &mut [Score],
    ) {
        dispatch!(self.level, simd => self.network.policy(simd, turn, from, moves, scores));
    }
}

// A function gets the instructions that `dispatch!` chose only if it is inlined there.
impl Network {
    #[inline(always)]
    fn place<S: Simd>(&self, simd: S, update: &Update<'_>, into: &mut Accumulator) {
        let mut sums = update.base.load(simd);
        for &feature in update.removed {
            for (sum, lanes) in sums.iter_mut().zip(&self.first[usize::from(feature)]) {
                *sum -= lanes.load(simd);
            }
        }
        self.add_rows(simd, &mut sums, update.added);
        for (sum, lanes) in sums.iter().zip(&mut into.placement) {
            sum.store_slice(&mut lanes.0);
        }
    }

    #[inline(always)]
    fn value<S: Simd>(
        &self,
        simd: S,
        turn: Side,
        tactics: &[u16],
        into: &mut Accumulator,
    ) -> Score {
        let mut sums = into.load(simd);
        self.add_rows(simd, &mut sums, tactics);

        for (index, pairs) in into.products.chunks_exact_mut(LANES / 2).enumerate() {
            let one = sums[index].max(0).min((1 << SCALE) - 1);
            let other = sums[index + ROW / 2].max(0).min((1 << SCALE) - 1);
            let product = (one * other).bitcast::<u16x32<S>>() >> (2 * SCALE - PRODUCT_SCALE);
            product.bitcast::<i32x16<S>>().store_slice(pairs);
        }
        let heads = &self.heads[turn as usize];
        let hidden = heads.value.units(simd, &into.products);
        (hidden * heads.output.load(simd).pairwise_widening_add()).reduce_sum() >> SCALE
    }

    #[inline(always)]
    fn add_rows<S: Simd>(&self, simd: S, sums: &mut [i16x32<S>; ROW], features: &[u16]) {
        for &feature in features {
            for (sum, lanes) in sums.iter_mut().zip(&self.first[usize::from(feature)]) {
                *sum += lanes.load(simd);
            }
        }
    }

    #[inline(always)]
    fn policy<S: Simd>(
        &self,
        simd: S,
        turn: Side,
        from: &Accumulator,
        moves: &[MoveFeatures],
        scores: &mut [Score],
    ) {
        let [low, high] = &self.heads[turn as usize].policy;
        let hidden = low.units(simd, &from.products).narrow(high.units(simd, &from.products));
        for (features, score) in moves.iter().zip(scores) {
            let mut sum = i16x32::splat(simd, 0);
            for &feature in features {
                sum += self.moves[usize::from(feature)].load(simd);
            }
            *score = sum.pairwise_dot_product(hidden).reduce_sum() >> SCALE;
        }
    }
}

impl Dense {
    /// Each clipped to lie from 0.0 to 1.0.
    #[inline(always)]
    fn units<S: Simd>(&self, simd: S, products: &[i32; PAIRS]) -> i32x16<S> {
        let mut sums = self.biases.load(simd).pairwise_widening_add() << PRODUCT_SCALE;
        for (&pair, weights) in products.iter().zip(&self.weights) {
            let inputs = i32x16::splat(simd, pair).bitcast::<i16x32<S>>();
            sums += inputs.pairwise_dot_product(weights.load(simd));
        }
        (sums >> PRODUCT_SCALE).max(0).min(1 << SCALE)
    }
}
