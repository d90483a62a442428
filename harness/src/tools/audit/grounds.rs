//! What the specification promises about each number that a case finds wrong.
//!
//! The reference doubts bytes, and only the case knows which bytes it compares. So the case is
//! asked again, with other values in the bytes of one doubt. A wrong number that changes rests on
//! that doubt, and one that no doubt changes is exact.

use crate::judge::allowed::RADII_IN_REACH;
use crate::model::case::{Case, Mismatch, WrongNumber};
use crate::model::device::DeviceInfo;
use crate::model::plan::{Certainty, Doubted};
use crate::run::Attempt;
use std::collections::HashSet;

pub(super) struct Grounds(Vec<Ground>);

/// One wrong number, or a whole mismatch that is not about single numbers.
struct Ground {
    subject: String,
    number: Option<WrongNumber>,
    /// The gravest doubt that it rests on.
    doubt: Option<Doubted>,
}

impl Ground {
    /// Whether some conformant device might give what is expected, or what was found.
    fn is_in_reach(&self) -> bool {
        match (&self.doubt, self.number) {
            (None, _) => false,
            (Some(doubt), Some(number)) if doubt.certainty == Certainty::Bounded => {
                number.distance <= RADII_IN_REACH * f64::from(doubt.radius) * number.unit
            }
            _ => true,
        }
    }
}

impl Grounds {
    /// The grounds of the mismatches of `failing`, a run on the reference.
    pub fn of(case: &dyn Case, device: &DeviceInfo, failing: &Attempt) -> Grounds {
        let mut grounds = Vec::new();
        for mismatch in &failing.mismatches {
            let ground = |number| Ground {
                subject: mismatch.subject.clone(),
                number,
                doubt: None,
            };
            let own: Vec<_> = match &mismatch.numbers.0[..] {
                [] => vec![ground(None)],
                numbers => numbers.iter().map(|it| ground(Some(*it))).collect(),
            };
            grounds.push((mismatch, own));
        }
        if let (false, Some(plan), Some(readback)) =
            (grounds.is_empty(), &failing.plan, &failing.readback)
        {
            for doubt in &readback.remarks.doubts {
                let others = case.judge(plan, &readback.with_others([doubt]), device);
                for (mismatch, own) in &mut grounds {
                    add_doubt(doubt, mismatch, &others, own);
                }
            }
        }
        Grounds(grounds.into_iter().flat_map(|(_, own)| own).collect())
    }

    /// Whether a wrong number is one that the specification fixes.
    pub fn has_exact(&self) -> bool {
        self.0.iter().any(|it| it.doubt.is_none())
    }

    /// Whether a number is further from the expected one than any doubt explains.
    pub fn is_out_of_reach(&self) -> bool {
        !self.0.iter().all(Ground::is_in_reach)
    }
}

/// `others` are the mismatches once the bytes of `doubt` have other values.
fn add_doubt(doubt: &Doubted, mismatch: &Mismatch, others: &[Mismatch], grounds: &mut [Ground]) {
    let same_subject = || others.iter().filter(|it| it.subject == mismatch.subject);
    let key = |number: &WrongNumber| (number.place, number.actual_bits);
    let unchanged: HashSet<_> = same_subject()
        .flat_map(|it| &it.numbers.0)
        .map(key)
        .collect();
    for ground in grounds {
        let stays = match &ground.number {
            Some(number) => unchanged.contains(&key(number)),
            None => same_subject().any(|it| it.message == mismatch.message),
        };
        let gravity = |it: &Doubted| (it.certainty, it.radius);
        if !stays
            && ground
                .doubt
                .as_ref()
                .is_none_or(|known| gravity(known) < gravity(doubt))
        {
            ground.doubt = Some(Doubted {
                bytes: Vec::new(),
                cause: doubt.cause.clone(),
                ..*doubt
            });
        }
    }
}

/// For each subject that some run of an overspecified case finds wrong: why, and what would do.
pub(super) fn advice(runs: &[Grounds]) -> String {
    let all = || runs.iter().flat_map(|run| &run.0);
    let (mut lines, mut seen) = (Vec::new(), HashSet::new());
    for Ground { subject, .. } in all().filter(|it| seen.insert(&it.subject)) {
        let own = || all().filter(|it| it.subject == *subject);
        let doubts = own().filter_map(|it| it.doubt.as_ref());
        let Some(gravest) = doubts.min_by_key(|it| std::cmp::Reverse(it.certainty)) else {
            lines.push(format!(
                "{subject} changes with that choice, so no tolerance would do."
            ));
            continue;
        };
        let tolerance = |ground: &Ground| {
            let (number, doubt) = (ground.number?, ground.doubt.as_ref()?);
            let reach = number.distance.max(f64::from(doubt.radius) * number.unit);
            (doubt.certainty == Certainty::Bounded && reach.is_finite()).then_some(reach)
        };
        let widest = own().try_fold(0.0, |widest, it| Some(tolerance(it)?.max(widest)));
        lines.push(format!("{subject} is not fixed: {}", gravest.cause));
        lines.push(match widest {
            Some(widest) => format!("An absolute tolerance of {} would do.", rounded_up(widest)),
            None if gravest.certainty == Certainty::Bounded => {
                format!("Its error is about {}.", rounded_up(gravest.radius.into()))
            }
            None => "No tolerance would do: record what holds for every choice.".into(),
        });
    }
    lines.join("\n")
}

/// With two digits, and never below `number`.
fn rounded_up(number: f64) -> String {
    if (1.0..1e6).contains(&number) {
        return (number - 1e-4).ceil().to_string();
    }
    format!("{:.1e}", number * 1.06)
}
