//! Named random streams. Each is a function of the seed, its name and an index, so none disturbs another.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::kernels;

/// The numbers are part of every fingerprint.
#[derive(Clone, Copy, Debug)]
pub enum Stream {
    /// A network's first weights.
    InitialWeights = 1,
    /// Training samples, and the noise on their labels.
    TrainingPoints = 2,
    /// Test samples.
    TestPoints = 3,
    /// The order of a fixed training set in each epoch.
    EpochOrder = 4,
    /// Which of a table's rows are held out.
    TestSplit = 5,
    /// The noise on a landscape's gradient.
    GradientNoise = 6,
    /// An optimizer's own draws.
    Optimizer = 7,
    /// The trials of a joint search.
    Trials = 100,
}

/// SplitMix64's output function: neighbouring inputs give unrelated outputs.
#[inline(always)]
pub(crate) fn mix(value: u64) -> u64 {
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

/// A stream that can be read at any position, so that a data set needs no memory.
#[derive(Clone, Copy, Debug)]
pub struct Draws(u64);

impl Draws {
    /// The stream of that name, for a race's seed.
    pub fn new(seed: u64, name: Stream) -> Self {
        Self(mix(seed)).branch(name as u64)
    }

    /// The 64 random bits at `index`.
    #[inline(always)]
    pub fn at(self, index: u64) -> u64 {
        mix(self.0.wrapping_add(index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)))
    }

    /// [`unit_pair`] of the bits at each index.
    #[inline(always)]
    pub(crate) fn fill_unit_pairs(self, indices: &[u64], first: &mut [f32], second: &mut [f32]) {
        let (first, second) = (&mut first[..indices.len()], &mut second[..indices.len()]);
        for at in 0..indices.len() {
            // The barrier keeps this loop scalar: WebAssembly multiplies 64-bit lanes slowly.
            #[cfg(target_arch = "wasm32")]
            std::hint::black_box(());
            let bits = self.at(indices[at]);
            (first[at], second[at]) = (f32::from_bits(bits as u32), f32::from_bits((bits >> 32) as u32));
        }
        for at in 0..indices.len() {
            (first[at], second[at]) = (unit(first[at].to_bits()), unit(second[at].to_bits()));
        }
    }

    /// An independent stream, one for each `index`.
    #[inline(always)]
    pub(crate) fn branch(self, index: u64) -> Self {
        Self(self.at(index))
    }
}

/// A generator to read in sequence.
pub fn stream(seed: u64, name: Stream, index: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(Draws::new(seed, name).at(index))
}

/// Two uniform numbers from 64 random bits, strictly between 0 and 1.
#[inline(always)]
pub(crate) fn unit_pair(bits: u64) -> [f32; 2] {
    [bits as u32, (bits >> 32) as u32].map(unit)
}

/// The middle of one of 2²³ equal steps from 0 to 1.
#[inline(always)]
fn unit(bits: u32) -> f32 {
    f32::from_bits(0x3f80_0000 | (bits >> 9)) - 1.0_f32.next_down()
}

/// A standard normal number from two uniform ones (Box-Muller).
#[inline(always)]
pub(crate) fn normal_from([radius, angle]: [f32; 2]) -> f32 {
    (-2.0 * kernels::ln(radius)).sqrt() * kernels::cos(std::f32::consts::TAU * angle)
}

/// Fills `values` with standard normal numbers.
#[inline(never)]
pub fn fill_normal(generator: &mut Xoshiro256PlusPlus, values: &mut [f32]) {
    const CHUNK: usize = 64;
    let mut angles = [0.0; CHUNK];
    for radii in values.chunks_mut(CHUNK) {
        for (radius, angle) in radii.iter_mut().zip(&mut angles) {
            [*radius, *angle] = unit_pair(generator.next_u64());
        }
        kernels::vectorized(
            #[inline(always)]
            || {
                for (radius, &angle) in radii.iter_mut().zip(&angles) {
                    *radius = normal_from([*radius, angle]);
                }
            },
        );
    }
}

/// A shuffle of `0..len` that is computed, not stored.
#[derive(Clone, Copy, Debug)]
pub struct Shuffle {
    len: u32,
    bits: u32,
    keys: Draws,
}

impl Shuffle {
    /// The shuffle that `keys` choose.
    pub fn new(keys: Draws, len: u32) -> Self {
        Self { len, bits: len.next_power_of_two().trailing_zeros().max(2), keys }
    }

    /// The items at `first` and the positions after it. A value that leaves the range is scrambled until it returns.
    pub fn fill(&self, first: u32, items: &mut [u32]) {
        const CHUNK: usize = 128;
        for (chunk, items) in items.chunks_mut(CHUNK).enumerate() {
            let (mut values, mut places, mut left) = ([0; CHUNK], [0; CHUNK], items.len());
            for place in 0..left {
                (values[place], places[place]) = (first + (chunk * CHUNK + place) as u32, place);
            }
            while left > 0 {
                self.scramble(&mut values[..left.next_multiple_of(kernels::LANES)]);
                for at in 0..std::mem::take(&mut left) {
                    items[places[at]] = values[at];
                    (values[left], places[left]) = (values[at], places[at]);
                    left += usize::from(values[left] >= self.len);
                }
            }
        }
    }

    /// A Feistel network: a permutation of the numbers of `bits` bits. Few bits need more rounds to mix evenly.
    #[inline(never)]
    fn scramble(&self, values: &mut [u32]) {
        kernels::vectorized(
            #[inline(always)]
            || {
                let (mut low_bits, mut high_bits) = (self.bits / 2, self.bits - self.bits / 2);
                for round in 0..if self.bits < 8 { 10 } else { 4 } {
                    let key = self.keys.at(round) as u32;
                    for value in &mut *values {
                        let (low, high) = (*value & ((1 << low_bits) - 1), *value >> low_bits);
                        let spread = (low ^ key).wrapping_mul(0x9e37_79b1);
                        let mask = (spread ^ (spread >> 15)).wrapping_mul(0x85eb_ca6b) >> (32 - high_bits);
                        *value = (low << high_bits) | (high ^ mask);
                    }
                    (low_bits, high_bits) = (high_bits, low_bits);
                }
            },
        );
    }

    /// Every item, in order of position.
    pub fn order(&self) -> Vec<u32> {
        let mut items = vec![0; self.len as usize];
        self.fill(0, &mut items);
        items
    }
}
