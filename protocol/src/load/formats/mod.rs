//! A load test's result as files: a page for people, and JUnit's XML for CI.

mod html;
mod junit;
mod plot;

/// Text as it is written in HTML or XML. XML has no way to write most control characters.
fn escape(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    text.replace(char::is_control, " ")
}

#[cfg(test)]
mod tests {
    use crate::load::Verdict;

    #[test]
    fn a_servers_words_stay_text() {
        let verdict = Verdict::not_run("<script>\"&\u{1}");
        for file in [verdict.to_html(), verdict.to_junit()] {
            assert!(file.contains("&lt;script&gt;&quot;&amp; ") && !file.contains("<script>"), "{file}");
        }
    }
}
