//! Lessons, assignments, and checking what a class hands in.
//!
//! ```
//! use magrad::classroom::{Assignment, Marking, Status};
//! use magrad::experiment::Link;
//!
//! let link = Link::parse("problem=ravine&steps=100&opt=sgd&class.goal=last_cost<0.05")?;
//! let hand_ins = "Ada #problem=ravine&steps=100&opt=momentum:lr=0.1\nBo #problem=ravine&steps=900&opt=sgd";
//! let mut marking = Marking::new(Assignment::from_link(&link)?, hand_ins)?;
//! for job in 0..marking.jobs().len() {
//!     marking.record(job, marking.assignment().replay(&marking.jobs()[job]));
//! }
//! let statuses: Vec<_> = marking.rows().iter().map(|row| row.status).collect();
//! assert_eq!(statuses, [Status::Met, Status::OutsideRules]);
//! # Ok::<(), magrad::Error>(())
//! ```

mod assignment;
mod goal;
mod hand_in;
mod lesson;
mod marking;
mod qr;
mod rules;
mod saved;
mod start;

pub use assignment::{Assignment, START_KEY};
pub(crate) use assignment::{NAME_KEY, PAGE_PARTS, RACER_CONTROLS};
pub(crate) use goal::MEASURES;
pub use goal::{Goal, Measure};
pub(crate) use hand_in::check_hand_in_size;
pub use hand_in::{MAX_HAND_IN_BYTES, MAX_HAND_INS, student_name};
pub use lesson::{
    ClaimCheck, Conclusion, Course, Direction, Lesson, LessonPart, MAX_LESSON_BYTES, Measured, Quantity,
    Take, TextNode,
};
pub(crate) use lesson::{Fault, MeasureOffer, Relinked, Sheet, Values, Work, measure_offers, render, sheets};
pub use marking::{Marking, Row, Status};
pub(crate) use qr::qr_svg;
pub(crate) use saved::Saved;
