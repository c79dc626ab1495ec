//! Explaining one value: a character, a number, a colour, a network, a token or a time.

mod cidr;
mod color;
mod instant;
mod jwt;
mod number;
mod timestamp;
mod unicode;

pub(super) use cidr::CIDR;
pub(super) use color::COLOR;
pub(super) use jwt::JWT;
pub(super) use number::NUMBER_BASE;
pub(super) use timestamp::TIMESTAMP;
pub(super) use unicode::UNICODE;
