//! A link as a QR code.

use qrcodegen::{QrCode, QrCodeEcc};

/// Scanners need this many blank modules on every side.
const QUIET_ZONE: i32 = 4;

/// Black on white in every theme, or `None` when the text is too long for a QR code (2,953 bytes).
pub fn qr_svg(text: &str) -> Option<String> {
    // The least error correction gives the largest modules, which matters most across a lecture hall.
    let code = QrCode::encode_text(text, QrCodeEcc::Low).ok()?;
    let modules = (0..code.size()).flat_map(|y| (0..code.size()).map(move |x| (x, y)));
    let path: String = modules
        .filter(|&(x, y)| code.get_module(x, y))
        .map(|(x, y)| format!("M{} {}h1v1h-1z", x + QUIET_ZONE, y + QUIET_ZONE))
        .collect();
    let side = code.size() + 2 * QUIET_ZONE;
    Some(format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {side} {side}" shape-rendering="crispEdges"><rect width="{side}" height="{side}" fill="#fff"/><path d="{path}"/></svg>"##
    ))
}
