//! A dense layer's products with its weights: forwards, and backwards with their transpose.
//!
//! A row holds one unit's value for every sample of a tile, so vector lanes are samples and the weights need no
//! padding. `weights` is row-major, outputs × (inputs + 1), with the bias last.

use std::array::from_fn;

use fearless_simd::{Level, dispatch, f32x8, prelude::*};

use super::product::Product;
use super::{LANES, Lanes};

/// `outputs = weights · [inputs; 1]`, on rows of `width` samples.
#[inline(never)]
pub fn forward(weights: &[f32], inputs: &[f32], outputs: &mut [f32], width: usize) {
    let terms = inputs.len() / width;
    let product = of_layer::<false>(weights, terms + 1, inputs, width);
    match terms {
        2 => dispatch!(Level::new(), simd => write_few_terms::<_, _, 2>(simd, &product, outputs)),
        _ => product.write(outputs),
    }
}

/// Multiplies the `slopes` of a layer's inputs, from the one numbered `first`, by `weightsᵀ · deltas`.
#[inline(never)]
pub fn backward(weights: &[f32], deltas: &[f32], (first, slopes): (usize, &mut [f32]), width: usize) {
    let terms = deltas.len() / width;
    let product =
        Product::<true> { first_row: first, ..of_layer(weights, weights.len() / terms, deltas, width) };
    match terms {
        1 => dispatch!(Level::new(), simd => write_few_terms::<_, _, 1>(simd, &product, slopes)),
        _ => product.write(slopes),
    }
}

fn of_layer<'a, const TRANSPOSED: bool>(
    weights: &'a [f32],
    left_stride: usize,
    rows: &'a [f32],
    width: usize,
) -> Product<'a, TRANSPOSED> {
    Product {
        left: weights,
        left_stride,
        first_row: 0,
        right: rows,
        stride: width,
        columns: 0..width,
        is_layer: true,
    }
}

/// For a plane's two inputs, or a single output: a row's weights stay in registers while its samples stream past.
#[inline(always)]
fn write_few_terms<S: Simd, const TRANSPOSED: bool, const TERMS: usize>(
    simd: S,
    product: &Product<TRANSPOSED>,
    out: &mut [f32],
) {
    let length = product.stride / LANES;
    let source: [&[Lanes]; TERMS] = from_fn(|term| &product.right.as_chunks().0[term * length..][..length]);
    for (row, values) in (product.first_row..).zip(out.as_chunks_mut().0.chunks_exact_mut(length)) {
        let weights =
            if TRANSPOSED { &product.left[row..][..1] } else { &product.left[row * (TERMS + 1)..][..=TERMS] };
        let bias = f32x8::splat(simd, weights[weights.len() - 1]);
        let weights: [_; TERMS] = from_fn(
            #[inline(always)]
            |term| f32x8::splat(simd, weights[term]),
        );
        for at in 0..length {
            let mut sum = weights[0] * f32x8::load_array_ref(simd, &source[0][at]);
            if !TRANSPOSED {
                sum += bias;
            }
            for term in 1..TERMS {
                sum += weights[term] * f32x8::load_array_ref(simd, &source[term][at]);
            }
            if TRANSPOSED {
                sum *= f32x8::load_array_ref(simd, &values[at]);
            }
            sum.store_array(&mut values[at]);
        }
    }
}
