//! Tells the crate what kind of build this is. Its own settings cannot, since it is optimised in a debug build too.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(debug_build, two_kernels)");
    let is = |name: &str, value: &str| env::var(name).is_ok_and(|own| own == value);
    if is("PROFILE", "debug") {
        println!("cargo::rustc-cfg=debug_build");
        if is("CARGO_CFG_TARGET_ARCH", "x86_64") && !is("CARGO_FEATURE_TEST_ALL_KERNELS", "1") {
            println!("cargo::rustc-cfg=two_kernels");
        }
    }
}
