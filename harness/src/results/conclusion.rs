//! Whether a run as a whole passes.

use super::events::Run;
use crate::model::exit::Exit;
use crate::model::outcome::{Kind, Status};
use crate::support::text::counted;

/// What a run amounts to, and a sentence that says so.
pub(crate) fn conclusion(run: &Run) -> (Exit, String) {
    let rows = |wanted: fn(Status) -> bool| run.rows().filter(|row| wanted(row.status)).count();
    let results = |kind| {
        run.results
            .values()
            .filter(|it| it.outcome.kind == kind)
            .count()
    };
    let unreadable = results(Kind::Unreadable);
    let untested = results(Kind::HarnessError) + results(Kind::Wedged);
    let (surprises, flakes) = (rows(Status::is_surprise), rows(Status::is_flake));
    let missing = rows(|status| status == Status::Missing);
    let warnings = rows(|status| status == Status::Warn);
    let cases = |count| counted(count, "case");
    if let Some(why) = &run.stopped {
        (Exit::CouldNotTest, format!("The run did not finish: {why}"))
    } else if untested > 0 {
        (
            Exit::CouldNotTest,
            format!("{} could not be tested", cases(untested)),
        )
    } else if unreadable > 0 {
        (
            Exit::Usage,
            format!("{} could not be read", counted(unreadable, "file")),
        )
    } else if missing > 0 {
        let (missing, more) = (cases(missing), surprises - missing);
        (
            Exit::Regression,
            format!("{missing} missing, and {more} more did not go as expected"),
        )
    } else if surprises > 0 {
        (
            Exit::Regression,
            format!("{} did not go as expected", cases(surprises)),
        )
    } else if run.deaths().any(|death| !death.excused) {
        (
            Exit::Regression,
            "A worker died, and no case reproduced it".into(),
        )
    } else if let Some(sentence) = too_many_flakes(run) {
        (Exit::Regression, sentence)
    } else if run.rows().next().is_none() {
        (Exit::CouldNotTest, "No case was selected".into())
    } else if rows(|status| status != Status::Skip) == 0 {
        (
            Exit::CouldNotTest,
            "Every case was skipped, so nothing was tested".into(),
        )
    } else if flakes > 0 {
        (
            Exit::AsExpected,
            format!("No regression, but {}", counted(flakes, "flaky case")),
        )
    } else if run.deaths().next().is_some() {
        (
            Exit::AsExpected,
            "No regression, but a worker died under a known flake".into(),
        )
    } else if warnings > 0 {
        (
            Exit::AsExpected,
            format!("No regression, but {} with a warning", cases(warnings)),
        )
    } else {
        (Exit::AsExpected, "Everything went as expected".into())
    }
}

/// A sentence on the flakes that nothing lists, if they are over the run's ceiling.
pub(crate) fn too_many_flakes(run: &Run) -> Option<String> {
    let tested = run.rows().filter(|row| row.status != Status::Skip).count();
    let flakes = run.rows().filter(|row| row.status == Status::Flake).count();
    let allowed = run.header.max_flakes?.allowed(tested);
    let found = counted(flakes, "flaky case");
    (flakes > allowed).then(|| format!("{found} in {tested}, and --max-flakes allows {allowed}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::events::Event;
    use crate::results::events::testing::{death, run_of};
    use Exit::{AsExpected, CouldNotTest, Regression, Usage};

    #[test]
    fn each_mix_of_results_has_its_exit_code() {
        let (pass, flake) = ((Status::Pass, Kind::Pass), (Status::Flake, Kind::Mismatch));
        let fail = (Status::Fail, Kind::Mismatch);
        let rows: [(&[_], _, _); 11] = [
            (&[pass], AsExpected, "Everything went as expected"),
            (&[], CouldNotTest, "No case"),
            (
                &[(Status::Skip, Kind::Skip)],
                CouldNotTest,
                "Every case was skipped",
            ),
            (&[pass, fail], Regression, "1 case did not go"),
            (
                &[(Status::ImprovedToPass, Kind::Pass)],
                Regression,
                "1 case did not go",
            ),
            (
                &[fail, (Status::Fail, Kind::Unreadable)],
                Usage,
                "1 file could not",
            ),
            (
                &[fail, (Status::Missing, Kind::Wedged)],
                CouldNotTest,
                "1 case could not",
            ),
            (&[pass, flake], AsExpected, "No regression, but 1 flaky"),
            (
                &[flake, flake],
                Regression,
                "2 flaky cases in 2, and --max-flakes allows 1",
            ),
            (
                &[(Status::KnownFlake, Kind::Crash); 3],
                AsExpected,
                "No regression, but 3",
            ),
            (
                &[(Status::Warn, Kind::Pass)],
                AsExpected,
                "No regression, but 1 case with a warning",
            ),
        ];
        for (results, exit, start) in rows {
            let found = conclusion(&run_of(results));
            assert!(
                found.0 == exit && found.1.starts_with(start),
                "{results:?}: {found:?}"
            );
        }
    }

    #[test]
    fn a_death_fails_the_run_until_one_of_its_cases_fails_in_that_way() {
        for (kind, exit) in [
            (Kind::Crash, AsExpected),
            (Kind::Timeout, AsExpected),
            (Kind::Mismatch, Regression),
            (Kind::Validation, Regression),
        ] {
            let mut run = run_of(&[(Status::ExpectedFail, kind)]);
            run.apply(Event::Inquest(death("0"), Kind::Crash));
            assert_eq!(conclusion(&run).0, exit, "{kind:?}");
        }
    }
}
