//! Input that is damaged, oddly saved or built to exhaust the compiler gets a result or a refusal, and nothing worse.

mod damaged;
mod limits;
mod saved;
mod unusual;

use std::io;

use hachure::{Includer, Options, Quoting, ReadOptions, Shader, Stage};

/// `self.h` includes itself, and `dir/half.h` defines `HALF`.
struct Headers;

impl Includer for Headers {
    fn include(&mut self, name: &str, _: &str, _: Quoting) -> io::Result<Option<(String, Vec<u8>)>> {
        let text = match name {
            "self.h" => "#include \"self.h\"",
            "dir/half.h" => "\u{feff}#define HALF 0.5\r\n",
            _ => return Ok(None),
        };
        Ok(Some((name.into(), text.into())))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Language {
    Hlsl,
    Glsl,
    Wgsl,
}

impl Language {
    const ALL: [Self; 3] = [Self::Hlsl, Self::Glsl, Self::Wgsl];

    /// A fragment shader in whose `body` there are a float `x`, an integer `i`, integers `a[2]` and a function `f`.
    fn shader(self, declarations: &str, body: &str) -> String {
        match self {
            Self::Hlsl => format!(
                "{declarations}\nfloat f(float x) {{ return x; }}
                float main(float x : X) : SV_Target {{ int i = x, a[2] = {{ 0, 1 }};\n{body}\nreturn x; }}"
            ),
            Self::Glsl => format!(
                "#version 450\n{declarations}\nfloat f(float x) {{ return x; }} layout(location = 0) out float o;
                void main() {{ float x = gl_FragCoord.x; int i = int(x), a[2] = {{ 0, 1 }};\n{body}\no = x; }}"
            ),
            Self::Wgsl => format!(
                "{declarations}\nfn f(x: f32) -> f32 {{ return x; }}
                @fragment fn main(@location(0) y: f32) -> @location(0) f32 {{
                var x = y; var i = i32(x); var a = array(0, 1);\n{body}\nreturn x; }}"
            ),
        }
    }

    /// Of two spellings, that of HLSL and GLSL or that of WGSL.
    fn pick<T>(self, like_c: T, wgsl: T) -> T {
        if self == Self::Wgsl { wgsl } else { like_c }
    }

    /// SPIR-V, or the messages.
    fn compile(self, source: &[u8]) -> Result<Vec<u8>, String> {
        let (name, mut options) = (["a.hlsl", "a.glsl", "a.wgsl"][self as usize], ReadOptions::default());
        options.stage = Some(Stage::Fragment);
        let shader = Shader::read_with_includes(name, source, &options, &mut Headers);
        let output = shader.and_then(|it| it.into_output(&"spirv".parse().unwrap(), &Options::default()));
        output.map(|it| it.into_bytes()).map_err(|error| error.to_string())
    }
}
