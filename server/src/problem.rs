use axum::{
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use model::Problem;

/// A [`Problem`] as an HTTP response.
pub struct Failure(pub Problem);

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self(problem)
    }
}

pub fn status(code: u16) -> StatusCode {
    StatusCode::from_u16(code).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let json = serde_json::to_string(&self.0).unwrap_or_default();
        (status(self.0.status), [(header::CONTENT_TYPE, "application/problem+json")], json).into_response()
    }
}
