//! Collects the validation layer's errors. The layer reports on the thread that made the faulty
//! call, and a plan runs on one thread, so each error finds its plan.

use super::Result;
use crate::model::plan::Execution;
use ash::vk;
use std::cell::RefCell;
use std::ffi::c_void;
use std::sync::Mutex;

/// By default the layer stops reporting an error, and stops blocking the call, after ten of a kind.
/// In a long-lived worker that would let the eleventh faulty case pass. Every version of the layer
/// reads this variable.
pub(crate) const LAYER_ENVIRONMENT: (&str, &str) = ("VK_LAYER_DUPLICATE_MESSAGE_LIMIT", "0");

const MAX_ERRORS: usize = 8;

thread_local! {
    static ERRORS: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

static STRAY_ERRORS: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Runs `work`, and returns the errors that it caused.
pub(super) fn capture<T>(work: impl FnOnce() -> T) -> (T, Vec<String>) {
    ERRORS.set(Some(Vec::new()));
    (work(), ERRORS.take().unwrap_or_default())
}

/// Fails if the layer has reported an error for this plan. The layer silently skips a faulty call
/// that returns nothing, so the commands around it must not be submitted.
pub(super) fn stop_after_errors() -> Result<()> {
    ERRORS.with_borrow(|errors| match errors {
        Some(errors) if !errors.is_empty() => Err(Execution::Invalid(errors.clone())),
        _ => Ok(()),
    })
}

/// The errors reported on threads that run no plan, such as the layer's own.
pub(crate) fn take_stray_errors() -> Vec<String> {
    std::mem::take(&mut STRAY_ERRORS.lock().unwrap())
}

pub(super) fn messenger_info() -> vk::DebugUtilsMessengerCreateInfoEXT<'static> {
    vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(vk::DebugUtilsMessageSeverityFlagsEXT::ERROR)
        .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
        .pfn_user_callback(Some(report))
}

unsafe extern "system" fn report(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    _: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes a valid structure, whose strings live until this returns.
    let texts = unsafe {
        [
            (*data).message_id_name_as_c_str(),
            (*data).message_as_c_str(),
        ]
    };
    let [rule, text] = texts.map(|text| text.unwrap_or_default().to_string_lossy());
    let message = format!("{rule}: {}", text.trim_end());
    let add = |errors: &mut Vec<String>| {
        if errors.len() < MAX_ERRORS && !errors.contains(&message) {
            errors.push(message.clone());
        }
    };
    ERRORS.with_borrow_mut(|errors| match errors {
        Some(errors) => add(errors),
        None => add(&mut STRAY_ERRORS.lock().unwrap()),
    });
    // Returning true makes the layer skip the call, so invalid SPIR-V never reaches the driver.
    vk::TRUE
}
