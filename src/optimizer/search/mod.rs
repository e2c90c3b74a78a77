//! Methods that choose a direction, and then try steps along it until one lowers the cost enough.
//!
//! Each method's file holds its whole search. `searcher` holds what comes after: the method's rule takes the step that
//! was found, so a schedule or clipping can shorten it.

mod armijo;
mod lbfgs;
mod line;
mod newton;
mod noise;
mod searcher;
mod vector;
mod wolfe;

pub(super) use armijo::CODE as LINE_SEARCH;
pub(super) use lbfgs::CODE as LBFGS;
pub(super) use newton::CODE as NEWTON;
