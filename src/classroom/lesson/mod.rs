//! Lessons: questions, the experiments that answer them, and explanations with gaps for the results.
//!
//! ```
//! use magrad::classroom::Course;
//!
//! let course = Course::read(r#"{"format": 2, "title": "Downhill", "parts": [{
//!     "question": "Does the cost fall?", "choices": ["Yes", "No"], "answer": 1,
//!     "link": "problem=ravine&steps=50&opt=sgd",
//!     "numbers": {"start": "/runs/0/first_cost", "end": "/runs/0/score"},
//!     "claims": ["end < start"], "explanation": ["It falls from {start} to **{end}**."]
//! }]}"#)?;
//! assert!(course.lessons[0].parts[0].run()?.holds);
//! # Ok::<(), magrad::Error>(())
//! ```

mod backslashes;
mod conclusion;
mod faults;
mod file;
mod gaps;
mod model;
mod names;
mod offers;
mod quantity;
mod relink;
mod run;
mod text;

pub use conclusion::{ClaimCheck, Conclusion};
pub(crate) use faults::Fault;
pub use file::MAX_LESSON_BYTES;
pub(crate) use file::{COURSE_KEY, LESSON_KEY};
pub use model::{Course, Direction, Lesson, LessonPart};
pub(crate) use offers::{MeasureOffer, Sheet, measure_offers, sheets};
pub(crate) use quantity::Values;
pub use quantity::{Measured, Quantity, Take};
pub(crate) use relink::Relinked;
pub(crate) use run::Work;
pub use text::TextNode;
pub(crate) use text::render;
