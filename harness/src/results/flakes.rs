//! How many flaky cases a run may have and still pass.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FlakeCeiling {
    Cases(usize),
    /// A share of the cases that were tested, rounded up.
    Percent(f64),
}

impl FlakeCeiling {
    pub fn allowed(self, tested: usize) -> usize {
        match self {
            FlakeCeiling::Cases(count) => count,
            FlakeCeiling::Percent(share) => (tested as f64 * share / 100.0).ceil() as usize,
        }
    }
}

impl std::str::FromStr for FlakeCeiling {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<FlakeCeiling, Self::Err> {
        let ceiling = match text.strip_suffix('%') {
            Some(share) => {
                let share = share.trim().parse().ok();
                share
                    .filter(|it| (0.0..=100.0).contains(it))
                    .map(FlakeCeiling::Percent)
            }
            None => text.parse().ok().map(FlakeCeiling::Cases),
        };
        ceiling.ok_or("expected a number of cases, or a share such as 2%")
    }
}

impl std::fmt::Display for FlakeCeiling {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            FlakeCeiling::Cases(count) => write!(f, "{count}"),
            FlakeCeiling::Percent(share) => write!(f, "{share}%"),
        }
    }
}
