//! Safe rendering, the outline, and the limits.

use trueup::ErrorCode;
use trueup::markdown::{Outline, RenderOptions, render};

fn html(source: &str) -> String {
    render(source, RenderOptions::default()).unwrap()
}

#[test]
fn text_cannot_become_script() {
    let cases = [
        ("<script>a()</script>", "&lt;script&gt;a()&lt;/script&gt;"),
        ("a <img src=x onerror=\"b\">", "a &lt;img src=x onerror=&quot;b&quot;&gt;"),
        ("[a](JavaScript:b)", r#"<a href="">a</a>"#),
        ("[a](&#106;avascript&colon;b)", r#"<a href="">a</a>"#),
        ("[a](<java&#9;script:b>)", r#"<a href="java%09script:b">a</a>"#),
        ("[a](< javascript:b>)", r#"<a href="%20javascript:b">a</a>"#),
        ("<vbscript:b>", r#"<a href="">vbscript:b</a>"#),
        ("[a]\n\n[a]: data:text/html,b", r#"<a href="">a</a>"#),
        ("![a](data:image/svg+xml,b)", r#"<img src="" alt="a" />"#),
        ("![a](data:image/png;base64,AA)", r#"<img src="data:image/png;base64,AA" alt="a" />"#),
        ("![\"<b>](c '\"d')", r#"<img src="c" alt="&quot;&lt;b&gt;" title="&quot;d" />"#),
        ("www.a.b/\"c=d", r#"<a href="http://www.a.b/%22c=d">www.a.b/&quot;c=d</a>"#),
        ("a\0b", "a\u{fffd}b"),
    ];
    for (source, expected) in cases {
        assert_eq!(html(source), format!("<p>{expected}</p>\n"));
    }
    assert_eq!(html("```\"><b\n```"), "<pre><code class=\"language-&quot;&gt;&lt;b\"></code></pre>\n");
}

#[test]
fn blocks_have_exact_spans() {
    let source =
        "\u{feff}---\na: b\n---\n> - \\*c [d][]\n>\n> [d]: /e\n> [D]: /f\n>   'g'\n\n- [x] h\n\t- é\n";
    let outline = Outline::parse(source).unwrap();
    let describe = |(index, block): (usize, &trueup::markdown::Block)| {
        format!("{:?} {} {}", outline.path(index), block.kind.name(), &source[block.span.clone()])
    };
    assert_eq!(
        outline.blocks().iter().enumerate().map(describe).collect::<Vec<_>>(),
        [
            "[0] front_matter ---\na: b\n---",
            "[1] quote > - \\*c [d][]\n>\n> [d]: /e\n> [D]: /f\n>   'g'",
            "[1, 0] list - \\*c [d][]",
            "[1, 0, 0] item - \\*c [d][]",
            "[1, 0, 0, 0] paragraph \\*c [d][]",
            "[1, 1] definition [d]: /e",
            "[1, 2] definition [D]: /f\n>   'g'",
            "[2] list - [x] h\n\t- é",
            "[2, 0] item - [x] h\n\t- é",
            "[2, 0, 0] paragraph h",
            "[2, 0, 1] list - é",
            "[2, 0, 1, 0] item - é",
            "[2, 0, 1, 0, 0] paragraph é",
        ]
    );
}

#[test]
fn documents_past_a_limit_are_refused() {
    let many_links = format!("[a]: /{}\n\n{}", "b".repeat(1000), "[a] ".repeat(200));
    let refusals = [
        (">".repeat(257), ErrorCode::NestingTooDeep),
        (">".repeat(100_000), ErrorCode::NestingTooDeep),
        ("- ".repeat(100_000) + "a" + &"\n".repeat(100_000), ErrorCode::NestingTooDeep),
        (many_links, ErrorCode::WorkLimit),
    ];
    for (source, code) in refusals {
        assert_eq!(render(&source, RenderOptions::GFM).unwrap_err().code(), code);
        assert_eq!(Outline::parse(&source).unwrap_err().code(), code);
    }
}

#[test]
fn deep_nesting_needs_no_stack() {
    let read = || {
        let inline = "*a ![".repeat(20_000) + &"](b) c*".repeat(20_000);
        for source in ["> - ".repeat(128) + "a", "*a ".repeat(20_000) + &" a*".repeat(20_000), inline] {
            assert!(html(&source).len() > 2000);
            assert!(!Outline::parse(&source).unwrap().blocks().is_empty());
        }
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(read).unwrap().join().unwrap();
}
