//! The pool against a driver that misbehaves.

use super::*;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use tempfile::TempDir;

const MARK: u32 = 0x5EED_0000;

/// Stores `MARK + number`, which is also how a rule chooses it.
fn marked(number: u32) -> Plan {
    static TEMPLATE: LazyLock<Plan> =
        LazyLock::new(|| compute(&format!("void main() {{ seen[0] = {MARK}u; }}"), 1));
    let mut plan = TEMPLATE.clone();
    *plan.modules[0]
        .words
        .iter_mut()
        .find(|word| **word == MARK)
        .unwrap() += number;
    plan
}

fn faulty_pool(faults: &[(u32, &str)], timeout: Duration) -> (Pool, TempDir) {
    let folder = TempDir::new().unwrap();
    let rules: Vec<_> = faults
        .iter()
        .map(|(number, fault)| format!("{}={fault}", MARK + number))
        .collect();
    let environment = fault_layer::environment(folder.path(), &rules.join(","));
    (
        Pool::start(Settings {
            environment,
            timeout,
            validation: Validation::Off,
            ..settings()
        })
        .unwrap(),
        folder,
    )
}

/// The fault that `execution` shows, by the layer's name for it.
fn diagnosis(number: u32, execution: &Execution) -> &'static str {
    match execution {
        Execution::Finished(readback) if words(&readback.buffers[0]) == [MARK + number] => "pass",
        Execution::Finished(_) => "corrupt",
        Execution::Crashed { cause, last_output }
            if cause.contains("SIGSEGV") && last_output.contains("crashing") =>
        {
            "crash"
        }
        Execution::Crashed { cause, last_output }
            if cause.contains("SIGABRT") && last_output.contains("assertion") =>
        {
            "crash-compiling"
        }
        Execution::TimedOut { last_output } if last_output.contains("hanging") => "hang",
        Execution::DeviceLost(_) => "lose-device",
        Execution::OutOfMemory(_) => "out-of-memory",
        Execution::Wedged(_) => "wedged",
        other => panic!("case {number}: {other:?}"),
    }
}

fn run_all(pool: &Pool, cases: u32, threads: usize) -> Vec<&'static str> {
    let (next, results) = (
        AtomicUsize::new(0),
        std::sync::Mutex::new(vec![""; cases as usize]),
    );
    std::thread::scope(|scope| {
        for _ in 0..threads {
            scope.spawn(|| {
                let numbers =
                    std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed) as u32);
                for number in numbers.take_while(|&number| number < cases) {
                    let execution = pool.execute(
                        &marked(number),
                        Isolation::Shared {
                            name: &number.to_string(),
                        },
                    );
                    results.lock().unwrap()[number as usize] = diagnosis(number, &execution);
                }
            });
        }
    });
    results.into_inner().unwrap()
}

#[test]
fn faults_in_flight_together_each_land_on_their_own_case() {
    let kinds = [
        "hang",
        "crash",
        "lose-device",
        "out-of-memory",
        "corrupt",
        "crash-compiling",
    ];
    let faults: Vec<_> = [1, 2, 8, 9, 15, 16].into_iter().zip(kinds).collect();
    let (pool, _folder) = faulty_pool(&faults, Duration::from_secs(2));
    let mut expected = ["pass"; 20];
    faults
        .iter()
        .for_each(|&(number, fault)| expected[number as usize] = fault);
    assert_eq!(run_all(&pool, 20, 3), expected);
    assert_eq!((pool.unexplained_deaths(), pool.wedged()), (vec![], None));
}

#[test]
fn a_death_that_does_not_recur_is_recorded_and_blames_no_case() {
    let (pool, _folder) = faulty_pool(&[(3, "crash/1000")], Duration::from_secs(60));
    assert_eq!(run_all(&pool, 8, 3), ["pass"; 8]);
    let [death] = &pool.unexplained_deaths()[..] else {
        panic!("{:?}", pool.unexplained_deaths())
    };
    assert!(
        death.cases.contains(&"3".into()) && death.cause.contains("SIGSEGV"),
        "{death:?}"
    );
    assert!(death.last_output.contains("crashing"), "{death:?}");
}

#[test]
fn a_wedged_device_is_charged_to_no_later_case() {
    let (pool, _folder) = faulty_pool(&[(1, "wedge")], Duration::from_secs(60));
    assert_eq!(
        run_all(&pool, 4, 1),
        ["pass", "lose-device", "wedged", "wedged"]
    );
    assert!(pool.wedged().unwrap().contains("VK_ERROR_DEVICE_LOST"));
}

#[test]
fn a_plan_alone_runs_exactly_once() {
    let (pool, _folder) = faulty_pool(&[(0, "crash/3")], Duration::from_secs(60));
    let results = [(); 4].map(|()| diagnosis(0, &pool.execute(&marked(0), Isolation::Fresh)));
    assert_eq!(results, ["crash", "pass", "pass", "crash"]);
}

#[test]
fn what_a_driver_prints_does_no_harm() {
    let (pool, _folder) = faulty_pool(&[(0, "chatter"), (2, "chatter")], Duration::from_secs(60));
    assert_eq!(run_all(&pool, 4, 2), ["pass"; 4]);
    assert_eq!(pool.unexplained_deaths(), []);
}
