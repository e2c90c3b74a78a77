//! Planes and lines among a network's weights. Sums are in float64, and long ones pause.

use crate::kernels::linear::{Eigen, View};
use crate::pause::{PASS_WORK, spend};
use crate::race::trainer::Weights;

/// Roughly the time that one weight takes in a pass over float64 values, in multiply-adds.
pub const WORK: usize = 2 * PASS_WORK;

/// The points `origin + x·across + y·up`. The two directions have length 1, and are at right angles.
pub struct Basis {
    origin: Weights,
    directions: [Vec<f64>; 2],
}

impl Basis {
    /// The plane through `origin` that holds both directions, with the first across. Nothing if they are parallel.
    pub fn new(origin: Weights, mut across: Vec<f64>, mut up: Vec<f64>) -> Option<Self> {
        let reach = normalize(&mut across);
        let along = dot(&across, &up);
        up.iter_mut().zip(&across).for_each(|(up, across)| *up -= along * across);
        let width = normalize(&mut up);
        // A plane any thinner would be made of the weights' rounding errors.
        let size = origin.iter().map(|&weight| f64::from(weight) * f64::from(weight)).sum::<f64>().sqrt();
        let least = 3e-7 * (size + reach + along.abs());
        (reach > least && width > least).then_some(Self { origin, directions: [across, up] })
    }

    /// The plane through a path's end, along the path's first two principal components. It runs left to right.
    pub async fn along(path: &[Weights]) -> Option<Self> {
        let (end, count) = (path.last()?, path.len());
        let mut mean = vec![0.0; end.len()];
        for point in path {
            spend(WORK * end.len()).await;
            mean.iter_mut().zip(point.iter()).for_each(|(mean, &w)| *mean += f64::from(w) / count as f64);
        }
        // There are far fewer points than weights, so the components are found as mixtures of the points.
        let mut products = vec![0.0; count * count];
        for (row, column) in (0..count).flat_map(|row| (0..=row).map(move |column| (row, column))) {
            spend(WORK * end.len()).await;
            let pairs = centred(&path[row], &mean).zip(centred(&path[column], &mean));
            let product = pairs.map(|(a, b)| a * b).sum();
            (products[row * count + column], products[column * count + row]) = (product, product);
        }
        let largest = products.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let scaled: Vec<f32> = products.iter().map(|product| (product / largest) as f32).collect();
        let mut eigen = Eigen::default();
        eigen.solve(View::new(&scaled, [count; 2]), 1.0).await;
        let mut directions = [vec![0.0; end.len()], vec![0.0; end.len()]];
        for (direction, (_, mixture)) in directions.iter_mut().zip(eigen.pairs()) {
            let sign = if mixture[0] > 0.0 { -1.0 } else { 1.0 };
            for (point, share) in path.iter().zip(mixture) {
                spend(WORK * end.len()).await;
                direction.iter_mut().zip(centred(point, &mean)).for_each(|(sum, w)| *sum += sign * share * w);
            }
        }
        let [across, up] = directions;
        Self::new(end.clone(), across, up)
    }

    /// The place in the plane that is nearest to `weights`.
    pub fn place_of(&self, weights: &[f32]) -> [f64; 2] {
        let along =
            |direction: &Vec<f64>| offsets(&self.origin, weights).zip(direction).map(|(a, b)| a * b).sum();
        self.directions.each_ref().map(along)
    }

    /// Fills `weights` with those at a place in the plane.
    pub fn weights_at(&self, [x, y]: [f64; 2], weights: &mut [f32]) {
        let [across, up] = &self.directions;
        for (weight, (&origin, (across, up))) in
            weights.iter_mut().zip(self.origin.iter().zip(across.iter().zip(up)))
        {
            *weight = (f64::from(origin) + x * across + y * up) as f32;
        }
    }
}

/// The total variance of some points, taken one at a time by Welford's method.
#[derive(Default)]
pub struct Variance {
    count: f64,
    mean: Vec<f64>,
    /// The sum of the squared distances from the mean.
    pub sum_of_squares: f64,
}

impl Variance {
    pub fn add(&mut self, point: impl ExactSizeIterator<Item = f64>) {
        self.mean.resize(point.len(), 0.0);
        self.count += 1.0;
        for (mean, value) in self.mean.iter_mut().zip(point) {
            let offset = value - *mean;
            *mean += offset / self.count;
            self.sum_of_squares += offset * (value - *mean);
        }
    }
}

/// `to - from`, weight by weight.
pub fn offsets(from: &[f32], to: &[f32]) -> impl Iterator<Item = f64> {
    from.iter().zip(to).map(|(&from, &to)| f64::from(to) - f64::from(from))
}

fn centred(point: &[f32], mean: &[f64]) -> impl Iterator<Item = f64> {
    point.iter().zip(mean).map(|(&weight, mean)| f64::from(weight) - mean)
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

/// Scales a vector to length 1, unless it is zero. Gives the length that it had.
fn normalize(vector: &mut [f64]) -> f64 {
    let length = dot(vector, vector).sqrt();
    if length > 0.0 {
        vector.iter_mut().for_each(|value| *value /= length);
    }
    length
}
