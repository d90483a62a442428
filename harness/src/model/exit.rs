//! How a command ends.

/// The program's exit codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    AsExpected = 0,
    Regression = 1,
    Usage = 2,
    CouldNotTest = 3,
}

/// An error that is not the user's mistake, and gives exit code 3.
#[derive(Debug)]
pub(crate) struct CouldNotTest(pub String);

impl std::fmt::Display for CouldNotTest {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for CouldNotTest {}
