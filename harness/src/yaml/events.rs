//! The events of the parser that serde_yaml uses, one at a time. serde_yaml keeps them to itself, and collects them all
//! before it looks at any.

#![allow(unsafe_code)]

use std::ffi::{CStr, CString};
use std::mem::MaybeUninit;
use unsafe_libyaml as libyaml;

pub(super) enum Event {
    Scalar {
        anchor: Option<CString>,
        bytes: usize,
    },
    /// Of a list or a map.
    Start {
        anchor: Option<CString>,
    },
    End,
    Alias {
        anchor: Option<CString>,
    },
}

/// Gives `visit` each event up to the end of the text or its first syntax error. An error comes with its line, from 1.
pub(super) fn try_for_each<E>(text: &str, mut visit: impl FnMut(Event) -> Result<(), E>) -> Result<(), (usize, E)> {
    let (mut parser, mut raw) = (MaybeUninit::uninit(), MaybeUninit::<libyaml::yaml_event_t>::uninit());
    let (parser, raw) = (parser.as_mut_ptr(), raw.as_mut_ptr());
    let mut result = Ok(());
    // SAFETY: the parser is initialised before its use and deleted after it, stays in place, and does not outlive
    // `text`. An event is read only after a successful parse has filled it, and before its deletion.
    unsafe {
        if libyaml::yaml_parser_initialize(parser).fail {
            return result;
        }
        libyaml::yaml_parser_set_encoding(parser, libyaml::YAML_UTF8_ENCODING);
        libyaml::yaml_parser_set_input_string(parser, text.as_ptr(), text.len() as u64);
        while result.is_ok() && libyaml::yaml_parser_parse(parser, raw).ok && (*raw).type_ != libyaml::YAML_NO_EVENT {
            let (event, line) = (copy(&*raw), (*raw).start_mark.line as usize + 1);
            libyaml::yaml_event_delete(raw);
            result = event.map_or(Ok(()), &mut visit).map_err(|error| (line, error));
        }
        libyaml::yaml_parser_delete(parser);
    }
    result
}

/// # Safety
///
/// `raw` is as the parser filled it.
unsafe fn copy(raw: &libyaml::yaml_event_t) -> Option<Event> {
    // SAFETY: the event's type says which part of the union is set, and an anchor is null or ends in a zero byte.
    unsafe {
        let name = |anchor: *mut u8| (!anchor.is_null()).then(|| CStr::from_ptr(anchor.cast()).to_owned());
        Some(match raw.type_ {
            libyaml::YAML_SCALAR_EVENT => {
                Event::Scalar { anchor: name(raw.data.scalar.anchor), bytes: raw.data.scalar.length as usize }
            }
            libyaml::YAML_SEQUENCE_START_EVENT => Event::Start { anchor: name(raw.data.sequence_start.anchor) },
            libyaml::YAML_MAPPING_START_EVENT => Event::Start { anchor: name(raw.data.mapping_start.anchor) },
            libyaml::YAML_SEQUENCE_END_EVENT | libyaml::YAML_MAPPING_END_EVENT => Event::End,
            libyaml::YAML_ALIAS_EVENT => Event::Alias { anchor: name(raw.data.alias.anchor) },
            _ => return None,
        })
    }
}
