//! The parts of a URL.

use url::Url;

use crate::Result;
use crate::tools::registry::{Call, Line, List, Str, malformed, record, tool};

tool! {
    /// Parse a URL into its parts, without fetching it.
    ///
    /// It follows the WHATWG standard. A password appears nowhere in the result. `port` has the default of http,
    /// https, ws, wss and ftp. There are warnings for credentials, international hosts and plain HTTP.
    URL_INSPECT = url_inspect(Inspect {
        url: Line,
        /// For a relative url
        base: Option<Str>,
    });
    read_only: true,
    example: r#"{"url": "https://ada:secret@bücher.example/a/../b?q=x+y#top"}"#,
}

record! {
    struct Parts {
        href: String,
        scheme: String,
        username: String,
        has_password: bool,
        host: String,
        port: String,
        path: String,
        query: String,
        hash: String,
        params: List<Param>,
        warnings: Vec<&'static str>,
    }

    struct Param {
        key: String,
        value: String,
    }
}

fn url_inspect(Inspect { url, base }: Inspect<'_>, _: &mut Call<'_>) -> Result<Parts> {
    let parse = |name, text, base| {
        Url::options()
            .base_url(base)
            .parse(text)
            .map_err(|fault| malformed(format!("{name} is not a URL: {fault}")))
    };
    let base = base.filter(|base| !base.is_empty()).map(|base| parse("base", base, None)).transpose()?;
    let mut url = parse("url", url, base.as_ref())?;
    let has_password = url.password().is_some();
    if has_password {
        url.set_password(None).map_err(|()| malformed("url is not a URL: it has a password but no host"))?;
    }
    let host = url.host_str().unwrap_or_default();
    let warnings = [
        (
            has_password || !url.username().is_empty(),
            "the URL holds credentials; any password is left out here",
        ),
        (
            host.split('.').any(|label| label.starts_with("xn--")),
            "the host is international (punycode) and may imitate another",
        ),
        (url.scheme() == "http", "plain HTTP is not encrypted"),
    ];
    let mut params = List::new();
    url.query_pairs()
        .try_for_each(|(key, value)| params.push(Param { key: key.into(), value: value.into() }))?;
    Ok(Parts {
        href: url.as_str().into(),
        scheme: url.scheme().into(),
        username: url.username().into(),
        has_password,
        host: host.into(),
        port: url.port_or_known_default().map(|port| port.to_string()).unwrap_or_default(),
        path: url.path().into(),
        query: url.query().unwrap_or_default().into(),
        hash: url.fragment().unwrap_or_default().into(),
        params,
        warnings: warnings.into_iter().filter_map(|(applies, warning)| applies.then_some(warning)).collect(),
    })
}
