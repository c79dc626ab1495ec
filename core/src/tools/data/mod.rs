//! Between JSON and the formats of config files and spreadsheets.

mod csv_layout;
mod csv_read;
mod csv_rows;
mod csv_write;
mod yaml_read;
mod yaml_scalar;
mod yaml_write;

pub(super) use csv_read::CSV_TO_JSON;
pub(super) use csv_write::JSON_TO_CSV;
pub(super) use yaml_read::YAML_TO_JSON;
pub(super) use yaml_write::JSON_TO_YAML;
