//! Picking by the cosine between vectors that the caller brings.

use super::rank::{ALTERNATIVES, Resolution};
use crate::{Error, ErrorCode, Result, Status};

/// The indexes and cosines of the candidates nearest to `query`. Nearness is no proof of meaning, so a winner
/// is only a [`Status::BestGuess`].
pub fn resolve_vector(
    query: &[f64],
    candidates: &[Vec<f64>],
    minimum_score: f64,
    minimum_margin: f64,
) -> Result<Resolution<(usize, f64)>> {
    let refuse = |what: &str, why: &str| Error::new(ErrorCode::InvalidArgs, format!("{what} {why}"));
    let no_direction = "has no direction: its numbers must be finite, and not all 0";
    let query: Vec<_> = unit(query).ok_or_else(|| refuse("the query", no_direction))?.collect();
    let mut ranked: Vec<(usize, f64)> = Vec::new();
    for (index, vector) in candidates.iter().enumerate() {
        let refuse = |why: &str| refuse(&format!("candidate {index}"), why);
        if vector.len() != query.len() {
            return Err(refuse(&format!(
                "has {} dimensions, but the query has {}",
                vector.len(),
                query.len()
            )));
        }
        let products = unit(vector).ok_or_else(|| refuse(no_direction))?.zip(&query).map(|(a, b)| a * b);
        // Twelve places hide the rounding, so that parallel vectors tie. Adding 0 turns -0 into 0.
        let cosine = (products.sum::<f64>() * 1e12).round() / 1e12 + 0.0;
        ranked.insert(ranked.partition_point(|&(_, earlier)| earlier >= cosine), (index, cosine));
        ranked.truncate(ALTERNATIVES);
    }
    let Some(&(_, best)) = ranked.first().filter(|&&(_, best)| best >= minimum_score) else {
        return Ok(Resolution { status: Status::Unresolved, ranked });
    };
    let tied =
        ranked.iter().take_while(|&&(_, cosine)| cosine == best || best - cosine < minimum_margin).count();
    ranked.truncate(if tied > 1 { tied } else { ALTERNATIVES });
    Ok(Resolution { status: if tied > 1 { Status::Ambiguous } else { Status::BestGuess }, ranked })
}

/// Scaled by its largest number first, so that no square overflows.
fn unit(vector: &[f64]) -> Option<impl Iterator<Item = f64>> {
    let largest = vector.iter().fold(0.0, |largest, number| number.abs().max(largest));
    let length = vector.iter().map(|number| (number / largest) * (number / largest)).sum::<f64>().sqrt();
    (length > 0.0 && length.is_finite()).then(|| vector.iter().map(move |number| number / largest / length))
}
