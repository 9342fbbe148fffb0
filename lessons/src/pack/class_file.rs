//! A `sai.html` with a pack inside. The pack goes in as base64, so nothing that it says can become markup.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::Pack;

/// web/tools/pages.ts writes it, before any script.
const SLOT: &str = "<script id=\"class\" type=\"text/plain\">";

/// `base` with this pack in the place of any that it had. `None` if it is no `sai.html` that can take one.
pub fn write(base: &str, pack: &Pack, route_id: &str) -> Option<String> {
    let (before, _, after) = split(base)?;
    let filling = BASE64_STANDARD.encode(format!("{route_id}\n{}", pack.to_bundle()));
    Some([before, SLOT, &filling, "</script>", after].concat())
}

/// The pack, and the id of the route to open, from the text of the slot.
pub fn read(filling: &str) -> Option<(Pack, String)> {
    let text = String::from_utf8(BASE64_STANDARD.decode(filling).ok()?).ok()?;
    let (route_id, bundle) = text.split_once('\n')?;
    Some((Pack::from_bundle("", bundle).ok()?, route_id.to_owned()))
}

/// The text of a page's slot. It is empty in a page as it was built.
pub fn filling(page: &str) -> Option<&str> {
    split(page).map(|(_, filling, _)| filling)
}

fn split(page: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = page.split_once(SLOT)?;
    let (filling, after) = rest.split_once("</script>")?;
    after.trim_end().ends_with("</html>").then_some((before, filling, after))
}
