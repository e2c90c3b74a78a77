use std::task::Poll;

use super::{Unsuitable, View, Workspace};
use crate::pause::{Task, finish, take_turn};

/// Either side of each vector width and block size.
const SIZES: [usize; 9] = [1, 2, 3, 5, 16, 17, 33, 50, 70];

fn scattered(len: usize) -> Vec<f32> {
    (0..len).map(|index| libm::sin(1.0 + (index * index) as f64) as f32).collect()
}

/// Each sum from zero, in order, with a rounding after every multiplication.
fn plain_product(left: View, right: View) -> Vec<f32> {
    let entry =
        |row, column| (0..left.columns).fold(0.0, |sum, k| sum + left.at(row, k) * right.at(k, column));
    (0..left.rows * right.columns).map(|at| entry(at / right.columns, at % right.columns)).collect()
}

/// In float64, so that a check measures the rounding of its subject and not its own.
fn exact_product(left: View, right: View) -> Vec<f32> {
    let term =
        |at: usize, k| f64::from(left.at(at / right.columns, k)) * f64::from(right.at(k, at % right.columns));
    (0..left.rows * right.columns)
        .map(|at| (0..left.columns).map(|k| term(at, k)).sum::<f64>() as f32)
        .collect()
}

fn largest_gap(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).max_by(f32::total_cmp).unwrap()
}

fn identity(size: usize) -> Vec<f32> {
    (0..size * size).map(|at| f32::from(at % (size + 1) == 0)).collect()
}

/// X Xᵀ, for an X of `rank` columns.
fn gram(size: usize, rank: usize) -> Vec<f32> {
    let values = scattered(size * rank);
    let x = View::new(&values, [size, rank]);
    plain_product(x, x.transposed())
}

fn power(of: &[f32], power: f64) -> Result<Vec<f32>, Unsuitable> {
    let mut out = of.to_vec();
    finish(Workspace::default().power(View::new(of, [of.len().isqrt(); 2]), power, &mut out)).map(|()| out)
}

#[test]
fn a_product_has_the_bits_of_the_plain_loop() {
    let (mut workspace, values) = (Workspace::default(), scattered(70 * 70 + 9));
    for (rows, columns) in SIZES.into_iter().flat_map(|rows| SIZES.map(|columns| (rows, columns))) {
        for terms in [1, 7, 18] {
            let left = [View::new(&values, [rows, terms]), View::new(&values, [terms, rows]).transposed()];
            let right = [
                View::new(&values[9..], [terms, columns]),
                View::new(&values, [columns, terms]).transposed(),
            ];
            for (left, right) in left.into_iter().flat_map(|left| right.map(|right| (left, right))) {
                let mut out = vec![f32::NAN; rows * columns];
                finish(workspace.product(left, right, &mut out));
                assert_eq!(out, plain_product(left, right), "{rows} × {terms} × {columns}");
            }
        }
    }
}

#[test]
fn orthogonalizing_follows_the_scalar_iteration_on_each_singular_value() {
    let mut workspace = Workspace::default();
    for (rows, columns) in [(1, 9), (9, 1), (3, 40), (40, 35), (35, 40)] {
        // U S Vᵀ, where U and V are reflections.
        let reflection = |size: usize| {
            let v = scattered(size);
            let square: f32 = v.iter().map(|entry| entry * entry).sum();
            (0..)
                .zip(identity(size))
                .map(|(at, one)| one - 2.0 * v[at / size] * v[at % size] / square)
                .collect()
        };
        let (u, v): (Vec<f32>, Vec<f32>) = (reflection(rows), reflection(columns));
        let with = |singular: &dyn Fn(f64) -> f64| {
            let mut s = vec![0.0; rows * columns];
            (0..rows.min(columns)).for_each(|at| s[at * columns + at] = singular(1.0 + at as f64) as f32);
            let us = exact_product(View::new(&u, [rows; 2]), View::new(&s, [rows, columns]));
            exact_product(View::new(&us, [rows, columns]), View::new(&v, [columns; 2]))
        };
        let norm = (1..=rows.min(columns)).map(|s| (s * s) as f64).sum::<f64>().sqrt();
        let step = |s: f64, _| s * (3.4445 - 4.7750 * s * s + 2.0315 * s * s * s * s);
        let expected = with(&|s| (0..5).fold(s / norm, step));
        for scale in [1e-30, 1.0, 1e30] {
            let mut out = expected.clone();
            finish(workspace.orthogonalize(&with(&|s| scale * s), [rows, columns], &mut out)).unwrap();
            assert!(largest_gap(&out, &expected) < 2e-5, "{rows} × {columns} at {scale}");
        }
    }
}

#[test]
fn eigenvectors_are_orthonormal_and_make_the_matrix_diagonal_in_order() {
    let mut workspace = Workspace::default();
    for size in SIZES {
        let indefinite = (0..size * size).map(|at| libm::sinf((at / size * (at % size)) as f32)).collect();
        let ladder = (0..size * size).map(|at| f32::from((at / size).abs_diff(at % size) == 1)).collect();
        let ones = vec![1.0; size * size];
        for matrix in
            [gram(size, 1), gram(size, 3), gram(size, 2 * size), identity(size), ones, indefinite, ladder]
        {
            let (a, mut vectors) = (View::new(&matrix, [size; 2]), matrix.clone());
            finish(workspace.eigenvectors(a, &mut vectors)).unwrap();
            let q = View::new(&vectors, [size; 2]);
            assert!(largest_gap(&exact_product(q.transposed(), q), &identity(size)) < 1e-6);
            let turned = exact_product(q.transposed(), View::new(&exact_product(a, q), [size; 2]));
            let diagonal: Vec<f32> =
                turned.iter().zip(identity(size)).map(|(entry, one)| entry * one).collect();
            let tolerance = 2e-6 * turned[0].abs().max(turned[size * size - 1].abs());
            assert!(largest_gap(&turned, &diagonal) <= tolerance, "size {size}");
            assert!(turned.iter().step_by(size + 1).is_sorted_by(|a, b| **a + tolerance >= **b));
        }
    }
}

#[test]
fn powers_multiply_as_powers_do() {
    for size in SIZES {
        let a = gram(size, 3 * size);
        let times = |a: &[f32], b: &[f32]| exact_product(View::new(a, [size; 2]), View::new(b, [size; 2]));
        let (root, inverse_root) = (power(&a, 0.5).unwrap(), power(&a, -0.5).unwrap());
        assert!(largest_gap(&times(&root, &root), &a) < 1e-5 * a[0]);
        assert!(largest_gap(&times(&root, &inverse_root), &identity(size)) < 1e-5);
    }
    assert_eq!(power(&[4.0, 0.0, 0.0, -2.0], -1.0), Ok(vec![0.25, 0.0, 0.0, -0.5]));
    assert_eq!(power(&[1.0, 0.0, 0.0, 1e-7], -0.5), Ok(vec![1.0, 0.0, 0.0, 0.0]));
    assert_eq!(power(&[0.0; 4], -0.25), Ok(vec![0.0; 4]));
}

#[test]
fn a_matrix_that_has_no_answer_is_refused() {
    assert_eq!(power(&[4.0, 0.0, 0.0, -2.0], 0.5), Err(Unsuitable::NegativeEigenvalue));
    assert_eq!(power(&[1.0, 0.5, 0.0, 1.0], 2.0), Err(Unsuitable::NotSymmetric));
    for bad in [f32::NAN, f32::INFINITY] {
        assert_eq!(power(&[1.0, bad, 0.0, 1.0], 2.0), Err(Unsuitable::NotFinite));
        let outcome = finish(Workspace::default().orthogonalize(&[1.0, bad], [1, 2], &mut [0.0; 2]));
        assert_eq!(outcome, Err(Unsuitable::NotFinite));
    }
}

#[test]
fn long_work_pauses_often_keeps_its_bits_and_is_near_its_estimate() {
    const SIZE: usize = 200;
    let matrix = gram(SIZE, SIZE);
    let job = |which| -> Task<Vec<f32>> {
        let (matrix, view) = (&matrix, View::new(&matrix, [SIZE; 2]));
        Box::pin(async move {
            let (mut workspace, mut out) = (Workspace::default(), matrix.clone());
            match which {
                0 => workspace.product(view, view, &mut out).await,
                1 => workspace.orthogonalize(matrix, [SIZE; 2], &mut out).await.unwrap(),
                _ => workspace.power(view, -0.25, &mut out).await.unwrap(),
            }
            out
        })
    };
    let needs = [
        super::product_needs([SIZE; 2], SIZE),
        super::orthogonalize_needs([SIZE; 2]),
        super::eigen_needs(SIZE),
    ];
    for (which, needs) in needs.into_iter().enumerate() {
        let (mut task, mut total) = (job(which), 0);
        let paused = loop {
            let (outcome, spent) = take_turn(&mut task);
            assert!(spent < 5_000_000, "job {which} spent {spent} in one turn");
            total += spent;
            if let Poll::Ready(out) = outcome {
                break out;
            }
        };
        assert_eq!(paused, finish(job(which)));
        assert!(
            (needs.work / 2..2 * needs.work).contains(&total),
            "job {which}: {total}, not {}",
            needs.work
        );
    }
}
