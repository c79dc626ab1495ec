//! Colours, and their contrast by WCAG 2.

use crate::Result;
use crate::tools::registry::{Call, Line, malformed, record, tool};

tool! {
    /// Convert a CSS color to hex, RGB, HSL and HSV, with WCAG contrast.
    ///
    /// It takes 3, 4, 6 or 8 hex digits, names, and functions such as `rgb()`, `hsl()` and `oklch()`. Channels are
    /// clamped to sRGB, as in CSS, and rounded to 8 bits. Luminance and contrast are those of the opaque colour.
    COLOR = color_convert(Convert {
        text: Line,
    });
    read_only: true,
    example: r##"{"text": "#336699"}"##,
}

record! {
    struct Color {
        hex: String,
        hex_with_alpha: String,
        r: u8,
        g: u8,
        b: u8,
        a: f64,
        rgb: String,
        hsl: String,
        hsv: String,
        luminance: f64,
        contrast_white: f64,
        contrast_black: f64,
    }
}

fn color_convert(Convert { text }: Convert<'_>, _: &mut Call<'_>) -> Result<Color> {
    let parsed =
        csscolorparser::parse(text).ok().filter(|color| color.to_array().iter().all(|it| it.is_finite()));
    let parsed = parsed.ok_or_else(|| {
        malformed("text is not a color: expected hex digits, a CSS name, or a function such as rgb(1, 2, 3)")
    })?;
    let [r, g, b, alpha] = parsed.clamp().to_rgba8();
    let a = rounded(parsed.clamp().a.into(), 4);
    let hex = format!("#{r:02x}{g:02x}{b:02x}");
    let channels = [r, g, b].map(|channel| f64::from(channel) / 255.0);
    let (high, low) = (f64::from(r.max(g).max(b)) / 255.0, f64::from(r.min(g).min(b)) / 255.0);
    let (chroma, lightness) = (high - low, (high + low) / 2.0);
    let saturation = |whole: f64| if chroma == 0.0 { 0.0 } else { rounded(100.0 * chroma / whole, 1) };
    let hue = rounded(hue(channels, high, chroma), 1) % 360.0;
    let [red, green, blue] = channels.map(linear);
    let luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
    Ok(Color {
        hex_with_alpha: if alpha == 255 { hex.clone() } else { format!("{hex}{alpha:02x}") },
        hex,
        r,
        g,
        b,
        a,
        rgb: format!("rgb({r}, {g}, {b})"),
        hsl: format!(
            "hsl({hue}, {}%, {}%)",
            saturation(1.0 - (2.0 * lightness - 1.0).abs()),
            rounded(100.0 * lightness, 1)
        ),
        hsv: format!("hsv({hue}, {}%, {}%)", saturation(high), rounded(100.0 * high, 1)),
        luminance: rounded(luminance, 4),
        contrast_white: rounded(1.05 / (luminance + 0.05), 2),
        contrast_black: rounded((luminance + 0.05) / 0.05, 2),
    })
}

fn hue([r, g, b]: [f64; 3], high: f64, chroma: f64) -> f64 {
    let sixths = match high {
        _ if chroma == 0.0 => 0.0,
        _ if high == r => (g - b) / chroma,
        _ if high == g => (b - r) / chroma + 2.0,
        _ => (r - g) / chroma + 4.0,
    };
    (60.0 * sixths).rem_euclid(360.0)
}

fn linear(channel: f64) -> f64 {
    // libm's power is the same on every host; the platform's need not be.
    if channel <= 0.04045 { channel / 12.92 } else { libm::pow((channel + 0.055) / 1.055, 2.4) }
}

fn rounded(number: f64, decimals: u32) -> f64 {
    let scale = f64::from(10u32.pow(decimals));
    (number * scale).round().abs() / scale
}
