//! The work of measuring a plane, a budget at a time. It works on copies, so the race is untouched and can go on.

use std::task::Poll;

use super::geometry::{Basis, Variance, WORK, offsets};
use super::{ProjectedTrail, Through, WeightPlane};
use crate::network::Layer;
use crate::number::grouped;
use crate::pause::{Task, finish, spend, take_turn};
use crate::problem::{Learning, Window, Workspace};
use crate::race::racer::Path;
use crate::race::trainer::Weights;
use crate::race::{Race, Racer};
use crate::{Error, Result, refuse};

/// One racer's path is held in memory, and with this many weights that takes 78 MB.
const MOST_WEIGHTS: usize = 300_000;
const LINE_POINTS: usize = 65;
/// The grid's side is as many points as this many multiply-adds pay for, within the two limits.
const GRID_WORK: u64 = 2_000_000_000;
const GRID_SIDES: [u64; 2] = [21, 65];
/// The window is this many times the size of the chosen racers' trails.
const ROOM: f64 = 1.5;

/// A [`WeightPlane`] in the making. Drop it to cancel.
pub struct Survey {
    task: Task<'static, Result<WeightPlane>>,
    spent: u64,
    expected: u64,
}

impl Survey {
    /// Begins on the race as it stands, or says why that has no such plane.
    pub fn new(race: &Race, through: Through) -> Result<Self> {
        let (racers, labels) = (race.racers(), race.experiment().racer_labels());
        let Some(learning) = race.problem().learning() else {
            refuse!("this problem has only two weights, so its own map is the whole landscape");
        };
        let weights = Layer::weight_count(race.problem().layers());
        if weights > MOST_WEIGHTS {
            let [most, count] = [MOST_WEIGHTS, weights].map(|count| grouped(count as u64));
            refuse!("a landscape is drawn for networks of up to {most} weights, and this one has {count}");
        }
        check_racers(racers, &labels, through)?;

        let first = &racers[through.racers()[0]];
        let trail = |(racer, label)| ProjectedTrail {
            label,
            left_out: why_left_out(racer, first).map(String::from),
            ..Default::default()
        };
        let trails: Vec<ProjectedTrail> = racers.iter().zip(labels).map(trail).collect();
        let path = |(racer, trail): (&Racer, &ProjectedTrail)| {
            trail.left_out.is_none().then(|| Path::of(racer, race.experiment()))
        };
        let paths: Vec<Option<Path>> = racers.iter().zip(&trails).map(path).collect();

        let sample_len = learning.fixed_sample_len();
        let cost_work = sample_len as u64 * learning.network().sample_work() + (WORK * weights) as u64;
        let side = (GRID_WORK / cost_work).isqrt().clamp(GRID_SIDES[0], GRID_SIDES[1]) as usize;
        let path_work =
            |path: &Path| path.replay_work().saturating_add((4 * WORK * weights * path.len()) as u64);
        let costs_work = (side * side + LINE_POINTS) as u64 * cost_work;
        let expected = paths.iter().flatten().map(path_work).fold(costs_work, u64::saturating_add);
        Ok(Self { task: Box::pin(measure(through, race.step(), side, paths, trails)), spent: 0, expected })
    }

    /// Does about `budget` multiply-adds, and gives the result once there is one. It must not be called after that.
    pub fn advance(&mut self, budget: u64) -> Option<Result<WeightPlane>> {
        let until = self.spent.saturating_add(budget);
        while self.spent <= until {
            let (result, spent) = take_turn(&mut self.task);
            self.spent += spent;
            if let Poll::Ready(result) = result {
                return Some(result);
            }
        }
        None
    }

    /// Does all the work in one call.
    pub fn finish(self) -> Result<WeightPlane> {
        finish(self.task)
    }

    /// Roughly how much is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        (self.spent as f64 / self.expected as f64).min(1.0)
    }
}

/// Refuses racers that cannot set a plane.
fn check_racers(racers: &[Racer], labels: &[String], through: Through) -> Result<()> {
    for &place in through.racers() {
        let Some(racer) = racers.get(place) else { refuse!("the race has no racer {}", place + 1) };
        if let Some(step) = racer.diverged_at() {
            refuse!(
                "{} diverged at step {}. Choose another racer, or an earlier step",
                labels[place],
                grouped(step)
            );
        }
        if racer.step() == 0 {
            refuse!("the racers have not left the start, so there is no plane yet. Run the race first");
        }
    }
    let Through::Racers([first, second]) = through else { return Ok(()) };
    let (a, b) = (&labels[first], &labels[second]);
    if let Some(reason) = why_left_out(&racers[second], &racers[first]) {
        refuse!("{b} cannot share a plane with {a}: it {reason}");
    }
    if racers[first].weights() == racers[second].weights() {
        refuse!(
            "{a} and {b} have the same weights, so they do not set a plane. Choose another racer, or one racer’s path"
        );
    }
    Ok(())
}

fn why_left_out(racer: &Racer, on_ground_of: &Racer) -> Option<&'static str> {
    let activation = |racer: &Racer| racer.problem().learning().map(|it| it.network().activation());
    if activation(racer) != activation(on_ground_of) {
        return Some("has another activation, and so another landscape");
    }
    racer.diverged_at().map(|_| "diverged")
}

async fn measure(
    through: Through,
    step: u64,
    side: usize,
    mut paths: Vec<Option<Path>>,
    mut trails: Vec<ProjectedTrail>,
) -> Result<WeightPlane> {
    let first = through.racers()[0];
    let mut own = paths[first].take().expect("a chosen racer is never left out");
    let mut points = Vec::new();
    while let Some(point) = own.next().await {
        points.push(point);
    }
    let (problem, start, end) = (own.problem.clone(), points[0].clone(), own.end.clone());
    drop(own);

    let label = &trails[first].label;
    let (basis, ends) = match through {
        Through::Path(_) => {
            let straight = || {
                Error::new(format!(
                    "{label} has not left a straight line, so its path does not set a plane yet"
                ))
            };
            (Basis::along(&points).await.ok_or_else(straight)?, [start, end])
        }
        Through::Racers([_, second]) => {
            let other = paths[second].as_ref().expect("a chosen racer is never left out").end.clone();
            spend(8 * WORK * start.len()).await;
            let [across, up] = [&end, &other].map(|to| offsets(&start, to).collect());
            let Some(basis) = Basis::new(start, across, up) else {
                refuse!(
                    "the start, {label} and {} lie on one line, so they do not set a plane",
                    trails[second].label
                );
            };
            (basis, [end, other])
        }
    };

    let mut projection = Projection::default();
    for point in points {
        projection.add(&basis, &point).await;
    }
    projection.write_to(&mut trails[first]);
    // The others' weights are taken a point at a time, so memory does not grow with the number of racers.
    for (path, trail) in paths.into_iter().zip(&mut trails) {
        let (Some(mut path), mut projection) = (path, Projection::default()) else { continue };
        while let Some(point) = path.next().await {
            projection.add(&basis, &point).await;
        }
        projection.write_to(trail);
    }

    let learning = problem.learning().expect("a problem of two weights is refused");
    let window = Window::around(through.racers().iter().flat_map(|&racer| trails[racer].places.clone()));
    let window = window.scaled(ROOM, window.centre);
    let (costs, line) = measure_costs(learning, &basis, window, side, &ends).await;
    Ok(WeightPlane { through, step, sample_len: learning.fixed_sample_len(), window, costs, trails, line })
}

/// The costs on the grid, and on the line.
async fn measure_costs(
    learning: &Learning,
    basis: &Basis,
    window: Window,
    side: usize,
    [from, to]: &[Weights; 2],
) -> (Vec<Vec<f64>>, Vec<f64>) {
    let (sample, mut workspace) = (learning.fixed_sample().await, Workspace::default());
    let (mut weights, mut costs, mut line) = (from.to_vec(), vec![Vec::new(); side], Vec::new());
    let place = |axis, index| window.range(axis)[0] + window.size[axis] * index as f64 / (side - 1) as f64;
    for (row, costs) in costs.iter_mut().enumerate() {
        for column in 0..side {
            spend(WORK * weights.len()).await;
            basis.weights_at([place(0, column), place(1, row)], &mut weights);
            costs.push(learning.cost_on(&sample, &weights, &mut workspace).await);
        }
    }
    for point in 0..LINE_POINTS {
        spend(WORK * weights.len()).await;
        let share = point as f64 / (LINE_POINTS - 1) as f64;
        for (weight, (&from, &to)) in weights.iter_mut().zip(from.iter().zip(to.iter())) {
            *weight = ((1.0 - share) * f64::from(from) + share * f64::from(to)) as f32;
        }
        line.push(learning.cost_on(&sample, &weights, &mut workspace).await);
    }
    (costs, line)
}

/// A path so far: its places on the plane, and how it varies there and among all the weights.
#[derive(Default)]
struct Projection {
    places: Vec<[f64; 2]>,
    in_plane: Variance,
    in_all: Variance,
}

impl Projection {
    async fn add(&mut self, basis: &Basis, weights: &[f32]) {
        spend(4 * WORK * weights.len()).await;
        let place = basis.place_of(weights);
        self.places.push(place);
        self.in_plane.add(place.into_iter());
        self.in_all.add(weights.iter().map(|&weight| weight.into()));
    }

    fn write_to(self, trail: &mut ProjectedTrail) {
        let whole = self.in_all.sum_of_squares;
        trail.share = (whole > 0.0).then(|| (self.in_plane.sum_of_squares / whole).min(1.0));
        trail.places = self.places;
    }
}
