//! The names of warnings, by which users turn them off.

macro_rules! warnings {
    ($($variant:ident $name:literal $help:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Warning {
            $(#[doc = $help] $variant,)*
        }

        impl Warning {
            /// The name of each, and what it warns of. A name that has been released stays.
            pub const ALL: &[(&str, &str)] = &[$(($name, $help),)*];

            pub fn name(self) -> &'static str {
                Self::ALL[self as usize].0
            }
        }
    };
}

// Where DXC or Clang has the same warning, it has their name.
warnings! {
    Conversion "conversion" "A vector or a matrix is truncated implicitly",
    ReturnType "return-type" "A function can end without returning its value",
    IgnoredAttributes "ignored-attributes" "An attribute, a decoration or a hint has no effect",
    IgnoredInitializer "ignored-initializer" "A uniform or a shared variable does not get its initial value",
    MacroRedefined "macro-redefined" "A macro is defined again, differently",
    ExtraTokens "extra-tokens" "A directive has more on its line than it takes",
    Directive "warning-directive" "The source has a #warning",
    UnknownExtension "unknown-extension" "An extension that is not known stays off",
    Access "access" "Memory is accessed against its qualifiers",
    Uniformity "uniformity" "Control flow may not be uniform where WGSL wants it to be",
    Overrides "overrides" "A pipeline cannot set an override as the source suggests",
    Binding "binding" "A resource gets a binding, a register or a name that the source did not give it",
    ImageFormat "image-format" "A storage image gets a format that the source did not give it",
    Tessellation "tessellation" "The target needs to know what only the other stage of tessellation says",
    TargetLacks "target-lacks" "The target cannot say something, and the output does without it",
    DeviceFeature "device-feature" "The output needs more of the device than its version says",
    Undefined "undefined" "A shader that is run does something that has no defined result",
}
