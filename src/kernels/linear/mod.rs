//! Linear algebra for rules, on one layer's matrices.
//!
//! Every sum adds its terms in order, and vector lanes hold different results, so the bits are the same at any vector
//! width. Long work pauses, and nothing is allocated once a [`Workspace`] has grown to its size.

mod eigen;
mod functions;
mod padded;
mod view;

pub use eigen::Eigen;
pub use functions::{Needs, Unsuitable, Workspace, eigen_needs, orthogonalize_needs, product_needs};
pub use view::View;

#[cfg(test)]
mod tests;
