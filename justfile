# `scripts/just RECIPE` installs just itself, and each recipe installs whatever else it needs.

export PATH := justfile_directory() / "node_modules/.bin:" + env("PATH")
target := env("CARGO_TARGET_DIR", "target")
# One run of Cargo makes both the module of the tools and the component's guest, from one build of the core.
with_tools := "--features trueup-js/tools --package trueup-component"
bundle := "esbuild --bundle --splitting --packages=external --format=esm --platform=node --target=node26 --outdir=dist --log-level=warning"
javascript := "npm/src web-demo scripts tests bench examples harness fuzz"

# List the recipes.
default:
    @{{ just_executable() }} --list --unsorted

# Build the package and recover an example.
example: build
    node examples/recover.mjs

# Build the playground and serve it on this machine.
playground: build
    esbuild --servedir=dist --serve=127.0.0.1:8000

# Run every test.
test: test-rust test-package test-dsh equivalence

# Run the Rust tests whose names hold FILTER.
test-rust filter="":
    cargo test --locked -- {{ filter }}

# Pack the package, install it outside the checkout and run the files of tests/package there, or those named.
test-package *names: build
    cargo build --locked --package trueup-cli
    node tests/package/run.mjs {{ names }}

# Add the packed package to the real dsh, and run the files of tests/dsh there, or those named.
test-dsh *names: build
    node tests/dsh/run.mjs {{ names }}

# Check that native code, the component, the WASI command and the npm package give the same bytes.
equivalence generated="10000" seed="1": build (wasi "dev")
    cargo run --locked --profile tool --package trueup-harness -- {{ target }}/wasm32-wasip2/debug/trueup.wasm {{ generated }} {{ seed }}
    cargo test --locked --profile tool --package trueup-harness

# Build the WASI command, as target/wasm32-wasip2/release/trueup.wasm.
wasi profile="release": (_target "wasm32-wasip2")
    cargo build --locked --profile {{ profile }} --target wasm32-wasip2 --package trueup-cli

# Install the last commit with npm, dsh and Cargo, or those named, as from any git URL; and package the crate. Slow.
test-installs *names:
    node tests/installs/run.mjs {{ names }}

# Fuzz each parser of fuzz/targets, or those named, for SECONDS.
fuzz seconds="600" *targets="reader schema pattern calls streams diff":
    #!/bin/sh
    set -eu
    export PATH="$PWD/fuzz/target/bin:$PATH"
    command -v cargo-fuzz > /dev/null || cargo install --locked --debug --root fuzz/target cargo-fuzz
    node fuzz/seed.mjs
    for name in {{ targets }}; do
      features=$([ "$name" = diff ] && echo tools || true)
      cargo fuzz run --sanitizer none --debug-assertions --codegen-units 16 --features "$features" "$name" -- \
        -max_total_time={{ seconds }} -max_len=1024 -timeout=10
    done

# Check formatting, lints and types.
lint: build _components
    cargo fmt --all --check
    cargo fmt --manifest-path bench/native/Cargo.toml --check
    cargo fmt --manifest-path fuzz/Cargo.toml --check
    cargo clippy --locked --workspace --exclude trueup-harness --exclude trueup-component --all-targets --all-features -- -D warnings
    cargo clippy --locked --profile release-tools --target wasm32-unknown-unknown {{ with_tools }} --package trueup-js -- -D warnings
    cargo clippy --locked --profile tool --package trueup-harness --all-targets -- -D warnings
    cargo clippy --locked --manifest-path bench/native/Cargo.toml --target-dir {{ target }} -- -D warnings
    cargo clippy --locked --manifest-path fuzz/Cargo.toml --target-dir {{ target }} --all-features -- -D warnings
    prettier --check $(git ls-files --cached --others --exclude-standard '*.ts' '*.mjs' '*.css')
    oxlint --deny-warnings {{ javascript }}
    tsc --strict --noEmit --emitDeclarationOnly false
    tsc --project web-demo

# Format all code.
format: _components
    cargo fmt --all
    cargo fmt --manifest-path bench/native/Cargo.toml
    cargo fmt --manifest-path fuzz/Cargo.toml
    prettier --log-level warn --write $(git ls-files --cached --others --exclude-standard '*.ts' '*.mjs' '*.css')

# Compare with the peers, in every area of bench/areas or in those named.
bench *areas: build
    cd bench && (cmp -s package-lock.json node_modules/.installed || (npm ci --ignore-scripts && cp package-lock.json node_modules/.installed))
    node bench/run.mjs {{ areas }}

# Build the npm package into dist/.
build: (_module "trueup" "release-js") (_module "trueup-tools" "release-tools" with_tools) _component _generate build-js

_generate:
    mkdir -p npm/generated
    cp {{ target }}/js/trueup/trueup_js_bg.wasm.d.ts npm/generated/exports.d.ts
    node scripts/vocabulary.mjs {{ target }}/js/trueup > npm/generated/vocabulary.ts
    cp {{ target }}/js/trueup-tools/trueup_js_bg.wasm.d.ts npm/generated/tools-exports.d.ts
    node scripts/tool-types.mjs {{ target }}/js/trueup-tools > npm/generated/tools.ts

# Build only the package's JavaScript and types, around the modules that are there.
build-js:
    rm -rf dist/*.js dist/types
    {{ bundle }} npm/src/index.ts npm/src/tools.ts dsh=npm/src/dsh/index.ts
    # Apart from the library, which they would split into more files than it can load quickly.
    {{ bundle }} npm/src/bin.ts npm/src/command.ts mcp-thread=npm/src/mcp/thread.ts service=npm/src/service/node.ts service-thread=npm/src/service/thread.ts
    tsc
    cp npm/generated/*.d.ts dist/types/generated/
    node scripts/bundle.mjs

# Builds dist/NAME.wasm. The slow last steps are skipped when Cargo's output has not changed.
_module name profile *cargo_flags: (_target "wasm32-unknown-unknown")
    #!/bin/sh
    set -eu
    cargo build --locked --profile {{ profile }} --target wasm32-unknown-unknown --package trueup-js {{ cargo_flags }}
    raw={{ target }}/wasm32-unknown-unknown/{{ profile }}/trueup_js.wasm
    work={{ target }}/js/{{ name }}
    if ! cmp -s "$raw" "$work/raw.wasm"; then
      cargo run --locked --profile tool --package trueup-bindgen -- "$raw" "$work"
      wasm-opt -O3 --one-caller-inline-max-function-size=20 --strip-debug --strip-producers "$work/trueup_js_bg.wasm" -o "$work/optimised.wasm"
      cp "$raw" "$work/raw.wasm"
    fi
    mkdir -p dist
    cp "$work/optimised.wasm" dist/{{ name }}.wasm

# Wraps the guest that was built with the tools as dist/component.wasm.
_component:
    #!/bin/sh
    set -eu
    raw={{ target }}/wasm32-unknown-unknown/release-tools/trueup_component.wasm
    work={{ target }}/component
    if ! cmp -s "$raw" "$work/raw.wasm"; then
      mkdir -p "$work"
      wasm-opt --strip-debug --strip-producers "$raw" -o "$work/stripped.wasm"
      node scripts/component.mjs "$work/stripped.wasm" "$work/component.wasm"
      cp "$raw" "$work/raw.wasm"
    fi
    cp "$work/component.wasm" dist/

_target name:
    @rustup target list --installed | grep -qx {{ name }} || rustup target add {{ name }}

_components:
    @(cargo fmt --version && cargo clippy --version) > /dev/null 2>&1 || rustup component add rustfmt clippy
