//! The entry point: any method on any arithmetic.

mod arithmetic;
mod batch;
mod check;
mod power;
mod table;
mod trace;

use std::fmt;
use std::sync::Arc;

use powmill::{Error, Modulus, Natural, Number, Options, Row};

pub use self::arithmetic::Arithmetic;
use self::power::Task;
use self::table::{Need, Shelf};
pub use self::trace::Trace;
use crate::{Blinding, Multiplication, Regular};

type Explain = dyn Fn(&Trace) + Send + Sync;

/// A method, an arithmetic and a multiplication to compute powers with.
///
/// Results, limits and secrecy are those of [`Modulus::pow_with`]. What is named is what runs, one
/// value at a time and on the whole modulus, even if its root or factors are known. A combination
/// that has no meaning, or would expose a secret operand, fails with
/// [`InvalidOption`](powmill::ErrorKind::InvalidOption) and the reason.
#[derive(Clone)]
pub struct Setup {
    options: Options,
    regular: Option<Regular>,
    arithmetic: Arithmetic,
    multiplication: Multiplication,
    blinding: Blinding,
    explain: Option<Arc<Explain>>,
    /// The table of the last batch, for the next.
    shelf: Shelf,
}

impl Setup {
    /// Runs the method of `options`, with their secrecy and resources, on Montgomery's arithmetic.
    ///
    /// The engine makes no plan here, so [`Self::explain`] takes the place of [`Options::explain`].
    pub fn new(options: &Options) -> Self {
        Self {
            options: options.clone(),
            regular: None,
            arithmetic: Arithmetic::Auto,
            multiplication: Multiplication::Auto,
            blinding: Blinding::new(),
            explain: None,
            shelf: Shelf::default(),
        }
    }

    /// Runs a regular method. The options must then name no method of their own.
    #[must_use]
    pub fn regular(self, method: Regular) -> Self {
        Self { regular: Some(method), ..self }
    }

    /// How products are reduced.
    #[must_use]
    pub fn arithmetic(self, arithmetic: Arithmetic) -> Self {
        // A table's entries are in the form of the arithmetic that made them.
        Self { arithmetic, shelf: Shelf::default(), ..self }
    }

    /// How products are formed.
    #[must_use]
    pub fn multiplication(self, multiplication: Multiplication) -> Self {
        Self { multiplication, shelf: Shelf::default(), ..self }
    }

    /// Blinds each power. Needs a regular method.
    #[must_use]
    pub fn blinding(self, blinding: Blinding) -> Self {
        Self { blinding, ..self }
    }

    /// Calls `observer`, from any thread, with the trace of each single power, and in each batch with
    /// that of one row for each length of modulus. Counting slows those powers down.
    #[must_use]
    pub fn explain(self, observer: impl Fn(&Trace) + Send + Sync + 'static) -> Self {
        Self { explain: Some(Arc::new(observer)), ..self }
    }

    /// Fails if the choices cannot work together, whatever the operands. Every other call checks too.
    pub fn check(&self) -> Result<(), Error> {
        self.checked().map(drop)
    }

    /// `base^exp` modulo `modulus`. A method for a fixed base builds its table there and then.
    pub fn pow(&self, base: &impl Number, exp: &impl Number, modulus: &Modulus) -> Result<Natural, Error> {
        let (call, task) = (self.checked()?, Task::new(&Row::new(base, exp, modulus), &self.options)?);
        call.class(&[task], (&mut Shelf::default(), Need::of_one(&task)), true, 1)?.remove(0)
    }

    /// The result of each row, in order, computed on threads. Errors are as in [`powmill::Batch::run`].
    ///
    /// Rows that share a modulus share its constants. Under a method for a fixed base, rows that share
    /// a base too share a table, and the last table is kept for the next call.
    pub fn pow_batch(&mut self, rows: &[Row]) -> Result<Vec<Result<Natural, Error>>, Error> {
        let mut shelf = std::mem::take(&mut self.shelf);
        let results = self.checked().and_then(|call| call.batch(rows, &mut shelf));
        self.shelf = shelf;
        results
    }

    /// As [`Self::pow`], counting every operation and word product as it is done.
    pub fn trace(&self, base: &impl Number, exp: &impl Number, modulus: &Modulus) -> Result<Trace, Error> {
        let (call, task) = (self.checked()?, Task::new(&Row::new(base, exp, modulus), &self.options)?);
        call.trace(&task, (&mut Shelf::default(), Need::of_one(&task)))
    }
}

impl fmt::Debug for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Setup")
            .field("options", &self.options)
            .field("regular", &self.regular)
            .field("arithmetic", &self.arithmetic)
            .field("multiplication", &self.multiplication)
            .finish_non_exhaustive()
    }
}
