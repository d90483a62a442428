//! A module from any compiler: reflection, required features and `check`.

#![cfg_attr(fuzzing, no_main)]

use shaderproof::fuzzing::module;

shaderproof_fuzz::target!(module);
