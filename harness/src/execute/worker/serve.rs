//! The worker's side: one device, and a thread for each plan in flight.

use super::protocol::{self, Greeting, PlanReply, Task};
use crate::execute::vulkan::{self, Engine, VulkanInstance};
use crate::model::device::{Setup, Validation};
use crate::model::plan::{Execution, Plan};
use crate::support::text::complain;
use crate::support::unix::{self, Socket};
use std::io::{BufReader, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, OnceLock};
use std::thread;

/// Drivers' compilers recurse deeply, and are written for a main thread's stack.
const STACK_BYTES: usize = 16 << 20;

/// The worker's `main`. The process ends as soon as its supervisor is gone, whatever the driver is
/// doing.
pub fn serve() -> ! {
    let Some(socket) = unix::socket_on_stdin() else {
        complain!("error: only shaderproof itself starts a worker");
        std::process::exit(2)
    };
    let _ = unix::ignore_termination();
    vulkan::prepare_for_crashes();
    // A panic on one thread would otherwise look like a hang in the driver.
    std::panic::set_hook(Box::new(|panic| {
        complain!("internal error in shaderproof's worker: {panic}");
        unix::exit_now(101)
    }));
    let mut requests = BufReader::new(&socket);
    let Ok(task) = protocol::receive(&mut requests) else {
        unix::exit_now(0)
    };
    let (sender, queue) = mpsc::channel();
    let server = Server {
        replies: Mutex::new(&socket),
        engine: OnceLock::new(),
        queue: Mutex::new(queue),
        idle: 0.into(),
    };
    thread::scope(|scope| {
        let builder = || thread::Builder::new().stack_size(STACK_BYTES);
        builder()
            .spawn_scoped(scope, || server.greet(task))
            .expect("cannot start a thread");
        // This thread never enters the driver, so it always sees the socket close.
        while let Ok(request) = protocol::receive(&mut requests) {
            let claim_one = |idle: usize| idle.checked_sub(1);
            let claimed = server
                .idle
                .fetch_update(Ordering::SeqCst, Ordering::SeqCst, claim_one);
            if claimed.is_err() {
                builder()
                    .spawn_scoped(scope, || server.run_plans())
                    .expect("cannot start a thread");
            }
            sender.send(request).expect("the queue outlives this loop");
        }
        unix::exit_now(0)
    })
}

struct Server<'a> {
    replies: Mutex<&'a Socket>,
    engine: OnceLock<Engine>,
    queue: Mutex<Receiver<(u64, Plan, Vec<String>)>>,
    /// Threads that no queued plan has claimed.
    idle: AtomicUsize,
}

impl Server<'_> {
    fn greet(&self, task: Task) {
        self.send(&self.open(task).unwrap_or_else(Greeting::Failed));
    }

    fn open(&self, task: Task) -> Result<Greeting, String> {
        match task {
            Task::List => Ok(Greeting::Devices(
                VulkanInstance::new(Validation::Off)?.devices()?,
            )),
            Task::Setup {
                device,
                given,
                finds_build,
            } => {
                let mut build = None;
                if finds_build {
                    let instance = VulkanInstance::new(Validation::Off)?;
                    let devices = instance.devices()?;
                    let device = super::choose(&devices, device.as_deref()).map_err(|it| it.0)?;
                    build = vulkan::driver_build(&instance, device.index);
                }
                let variables = vulkan::driver_variables(std::env::vars_os(), &given);
                Ok(Greeting::Setup(Setup { build, variables }))
            }
            Task::Open { device, validation } => {
                let instance = VulkanInstance::new(validation)?;
                let validation = instance.validates();
                let devices = instance.devices()?;
                let device = super::choose(&devices, device.as_deref()).map_err(|error| error.0)?;
                let engine = Engine::new(instance, device.clone())?;
                self.engine.get_or_init(|| engine);
                Ok(Greeting::Opened {
                    device: Box::new(device.clone()),
                    validation,
                })
            }
        }
    }

    fn run_plans(&self) {
        let next = || self.queue.lock().unwrap().recv();
        while let Ok((id, plan, module_needs)) = next() {
            let mut execution = self.engine.wait().execute(&plan, &module_needs);
            let mut tainted = matches!(
                execution,
                Execution::DeviceLost(_) | Execution::OutOfMemory(_)
            );
            let stray = vulkan::take_stray_errors();
            if !stray.is_empty() && !tainted {
                (execution, tainted) = (Execution::Invalid(stray), true);
            }
            self.idle.fetch_add(1, Ordering::SeqCst);
            self.send(&(id, PlanReply { execution, tainted }));
        }
    }

    fn send(&self, message: &impl serde::Serialize) {
        let frame = protocol::frame(message);
        if self.replies.lock().unwrap().write_all(&frame).is_err() {
            unix::exit_now(0);
        }
    }
}
