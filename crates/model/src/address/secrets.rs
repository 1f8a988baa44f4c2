//! Takes passwords, tokens and session ids out of an address.
//!
//! Taking out too much makes one page of two. So names match whole, and most must also hold a random-looking value.

use percent_encoding::percent_decode_str;
use url::Url;

use super::clean::{decoded, drop_parameters, is_route};
use super::shape::{is_among, is_number, is_random, parts};

/// A name that ends so holds a credential, whatever the value.
const CREDENTIALS: &str = "apikey credential credentials passcode passphrase passwd password samlrequest \
    samlresponse secret sessid sessionid signature token";
/// The same, but only as a word of its own.
const SHORT_CREDENTIALS: &str = "authorization hmac jwt nonce otp pass pin pw pwd totp verifier";
/// A whole name that holds a credential on one site (`?code=4f9a8b7c6d`) and names the page on another (`?code=FR`).
const MAYBE_CREDENTIALS: &str = "appid code hash key sid sig state ticket";
/// Words of one-time links. In a path, they speak for all that follows.
const ONE_TIME: &str = "activate activation confirm confirmation forgot invitation invitations invite invites \
    password passwords recover recovery reset unsubscribe verification verify";
/// Words of signing in. They also name projects and chapters, so in a path they speak for the next part alone.
const SIGNING_IN: &str = "access auth authenticate authentication authorize callback login magic oauth oob secret \
    session signin sso token";
/// What may stand beside those in one part of a path: `verify-email`.
const FILLERS: &str = "accept account email in link mail my new sign user";

/// Parameters that say what a page does, where the path does not: `index.php?action=reset`.
const ACTIONS: &str = "act action cmd do flow mode op page route step task type view";

/// What the rest of an address says of its parameters, whatever their names.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Ordinary,
    /// It has a word of signing in or of one-time links, perhaps by chance.
    MaySignIn,
    OneTime,
}

impl Purpose {
    /// `link` is an address or the end of one, as far as its `query`.
    fn of(link: &str, query: &str) -> Self {
        let actions = query.split('&').filter_map(|pair| pair.split_once('='));
        let actions: Vec<_> = actions.filter(|(name, _)| is_among(name, ACTIONS)).map(|(_, value)| value).collect();
        let (host, path) =
            link.split_once("://").map_or(("", link), |(_, rest)| rest.split_once('/').unwrap_or((rest, "")));
        let subdomain = host.split_once('.').filter(|(_, rest)| rest.contains('.')).map(|(first, _)| first);
        let mut from_the_end = path.rsplit('/').filter(|part| !part.is_empty());
        let has_word = |part: &str| {
            speaks_of(part, SIGNING_IN)
                || parts(part).any(|word| is_among(word, ONE_TIME) || is_among(word, SIGNING_IN))
        };
        if is_one_time(path) || actions.iter().any(|action| is_one_time(action)) {
            Self::OneTime
        } else if from_the_end.next().into_iter().chain(actions).any(has_word)
            || from_the_end.next().into_iter().chain(subdomain).any(|part| speaks_of(part, SIGNING_IN))
        {
            Self::MaySignIn
        } else {
            Self::Ordinary
        }
    }

    /// Whether this gives a parameter away as the link's key.
    fn reveals(self, name: &str, value: &str) -> bool {
        let key = if value.is_empty() { name } else { value };
        let is_long_code = || {
            key.contains(|c: char| c.is_ascii_digit())
                && key
                    .split(['-', '_'])
                    .any(|piece| piece.len() >= 16 && piece.bytes().all(|byte| byte.is_ascii_alphanumeric()))
        };
        let names_a_page = || parts(name).last().is_some_and(|last| is_among(last, "id uuid"));
        match self {
            Self::Ordinary => false,
            Self::MaySignIn => !names_a_page() && (is_random(key, 14) || is_long_code()),
            Self::OneTime => {
                is_random(key, 8) || is_long_code() || (key.len() >= 6 && is_number(key) && !names_a_page())
            }
        }
    }
}

/// Of addresses within addresses. What lies deeper is not examined, and so not kept.
const DEEPEST: usize = 4;

pub(super) fn for_keeping(mut url: Url) -> Url {
    if url.cannot_be_a_base() {
        return url;
    }
    let path = path_without_secrets(url.path());
    if url.scheme() != "file" && path != url.path() {
        url.set_path(&String::from(path));
    }
    if let Some(purpose) = url.query().map(|query| Purpose::of(&url[..url::Position::AfterPath], query)) {
        drop_parameters(&mut url, |name, value| is_secret(name, value, purpose, DEEPEST));
    }
    let fragment =
        url.fragment().map(|fragment| path_without_secrets(fragment.split(['?', '&']).next().unwrap_or_default()));
    let route = fragment.filter(|fragment| is_route(fragment)).map(String::from);
    url.set_fragment(route.as_deref());
    url
}

/// Whether a word of some text is an address, or the end of one, with a secret in it.
pub(super) fn is_secret_link(word: &str) -> bool {
    let has_password = || {
        let without_scheme = Url::parse(&format!("https://{word}"));
        word.contains('/') && without_scheme.is_ok_and(|url| url.password().is_some())
    };
    holds_secret(word, DEEPEST) || (word.contains('@') && has_password())
}

fn holds_secret(link: &str, depth_left: usize) -> bool {
    if !link.contains(['/', '?']) {
        return false;
    }
    let has_password = link.contains('@') && Url::parse(link).is_ok_and(|url| url.password().is_some());
    let (path, rest) = link.split_once(['?', '#']).unwrap_or((link, ""));
    let purpose = if rest.is_empty() { Purpose::Ordinary } else { Purpose::of(path, rest) };
    let mut pairs = rest.split(['&', ';', '#']).filter(|pair| pair.contains(['=', '/'])).map(decoded);
    has_password
        || path_without_secrets(path) != path
        || pairs.any(|(name, value)| {
            depth_left == 0 || path_without_secrets(&name) != name || is_secret(&name, &value, purpose, depth_left - 1)
        })
}

fn is_secret(name: &str, value: &str, purpose: Purpose, depth_left: usize) -> bool {
    let words: Vec<_> = parts(name).filter(|part| !is_number(part)).collect();
    let whole = words.concat().to_ascii_lowercase();
    let is_credential = CREDENTIALS.split_ascii_whitespace().any(|ending| whole.ends_with(ending))
        || words.last().is_some_and(|last| is_among(last, SHORT_CREDENTIALS))
        || words.iter().any(|word| is_among(word, "password"));
    // `authcode` as well as `auth_code`.
    let stem = ["code", "hash", "id", "key"].iter().find_map(|ending| whole.strip_suffix(ending)).unwrap_or(&whole);
    let may_be_credential = || {
        is_among(&whole, MAYBE_CREDENTIALS)
            || words.iter().chain([&stem]).any(|word| is_among(word, ONE_TIME) || is_among(word, SIGNING_IN))
    };
    is_credential
        || purpose.reveals(name, value)
        || (((purpose == Purpose::OneTime && value.len() >= 6) || is_random(value, 8)) && may_be_credential())
        || (whole.ends_with("key") && is_random(value, 16))
        || is_jwt(name)
        || is_jwt(value)
        || holds_secret(value, depth_left)
}

/// As far as its first secret.
fn path_without_secrets(path: &str) -> &str {
    let (mut end, mut previous) = (0, "");
    // Few paths have a token's shape in them, so words are looked at only then, and each once.
    let mut looked_at = 0;
    for part in path.split_inclusive(['/', ';']) {
        let (before, bare) = (&path[..end], part.trim_end_matches(['/', ';']));
        let is_secret = match bare.split_once('=').filter(|_| before.ends_with(';')) {
            Some((name, value)) => is_secret(name, value, Purpose::Ordinary, 0),
            None if is_jwt(bare) => true,
            None if is_token(bare) => {
                let unseen = &before[std::mem::replace(&mut looked_at, end)..];
                is_one_time(unseen) || speaks_of(previous, SIGNING_IN)
            }
            None => false,
        };
        if is_secret {
            return &path[..end.saturating_sub(1)];
        }
        (end, previous) = (end + part.len(), bare);
    }
    path
}

/// `0x…` is a public account on a blockchain.
fn is_token(part: &str) -> bool {
    part.len() >= 12 && !part.starts_with("0x") && is_random(&percent_decode_str(part).decode_utf8_lossy(), 10)
}

fn is_one_time(path: &str) -> bool {
    path.split('/').any(|part| speaks_of(part, ONE_TIME))
}

/// Whether a part of a path has one of these words, and says nothing else: `reset-password`, but not `login-tips`.
fn speaks_of(part: &str, list: &str) -> bool {
    let stem = part.split('.').next().unwrap_or_default();
    let is_known = |word: &str| [ONE_TIME, SIGNING_IN, FILLERS].iter().any(|known| is_among(word, known));
    let says_it =
        |words: &[&str]| words.iter().all(|word| is_known(word)) && words.iter().any(|word| is_among(word, list));
    let words: Vec<_> = parts(stem).filter(|word| !is_number(word)).collect();
    match words[..] {
        // Two words may be written as one: `resetpassword`.
        [word] if word.len() < 24 => says_it(&words) || (2..word.len()).any(|at| says_it(&[&word[..at], &word[at..]])),
        // And one as two: `sign_in`.
        _ => says_it(&words) || is_among(&words.concat(), list),
    }
}

fn is_jwt(text: &str) -> bool {
    text.starts_with("eyJ") && text.len() > 30
}

#[cfg(test)]
mod tests {
    use crate::Address;

    fn kept(rest: &str) -> String {
        let address = Address::parse(&format!("https://a.example{rest}")).unwrap().without_secrets();
        assert_eq!(address.without_secrets(), address);
        address.as_str()["https://a.example".len()..].into()
    }

    #[test]
    fn secrets_are_not_kept() {
        for (given, expected) in [
            ("/cb?code=4f9a8b7c6d&state=x1y2z3w4&lang=en", "/cb?lang=en"),
            ("/bills?session=118&sid=9f8e7d6c", "/bills?session=118"),
            ("/file?X-Amz-Signature=ab&access_token=cd&id=7", "/file?id=7"),
            ("/in?user=me&pw=kitten&newPassword2=kitten&PHPSESSID=abc", "/in?user=me"),
            ("/d?hmac=ab&oauth_verifier=cd&appid=9f8e7d6c5b4a&authcode=k3J9x0Qa", "/d"),
            ("/d?rlkey=k3j9x0qa7m2p5w8z1c&oobCode=k3J9x0Qa", "/d"),
            ("/f?a=1;token=abc;def;b=2", "/f?a=1;b=2"),
            ("/verify?code=123456", "/verify"),
            ("/verify?c=123456", "/verify"),
            ("/reset-password?u=12&t=k3J9x0Qa7m2P5w8z", "/reset-password?u=12"),
            ("/reset-password?k3J9x0Qa7m2P5w8z", "/reset-password"),
            ("/auth/magic?m=k3J9x0Qa7m2P5w8z", "/auth/magic"),
            ("/auth/continue?m=k3J9x0Qa7m2P5w8z", "/auth/continue"),
            ("/users/sign_in?t=k3J9x0Qa7m2P5w8z&lang=en", "/users/sign_in?lang=en"),
            ("/confirm-email-change.aspx?x=k3J9x0Qa7m2P5w8z", "/confirm-email-change.aspx"),
            ("/index.php?action=reset&h=k3J9x0Qa7m", "/index.php?action=reset"),
            ("/in?next=%2Flogin%3Ft%3Dk3J9x0Qa7m2P5w8z", "/in"),
            ("/in?next=%2Fcb%3Ftoken%3Dabc", "/in"),
            ("/in?next=https%3A%2F%2Fme%3Akitten%40b.example%2F", "/in"),
            ("/in?next=/reset/9f8e7d6c5b4a39281706", "/in"),
            ("/page#access_token=abc", "/page"),
            ("/app#/item/3?token=abc", "/app#/item/3"),
            ("/app#/?token=abc", "/app"),
            ("/app#/invite/9f8e7d6c5b4a39281706", "/app#/invite"),
            ("/shop;jsessionid=A1B2", "/shop"),
            ("/password-reset/9f8e7d6c5b4a39281706", "/password-reset"),
            ("/Password/Reset/9f8e7d6c5b4a39281706", "/Password/Reset"),
            ("/resetpassword/MQ/k3J9x0Qa7m2P5w8z/", "/resetpassword/MQ"),
            ("/recover/k3J9x0Qa7m2P5w8z", "/recover"),
            ("/magic-link/k3J9x0Qa7m2P5w8z", "/magic-link"),
        ] {
            assert_eq!(kept(given), expected);
        }
    }

    #[test]
    fn what_names_a_page_is_kept() {
        for rest in [
            "/country?code=FR&state=New+York",
            "/view?sid=123456",
            "/watch?v=k3J9x0Qa7m2P5w8z&q=reset",
            "/session?id=9f8e7d6c5b4a39281706aa",
            "/login?next=/docs/getting-started-with-version-2",
            "/team/auth/issues/7?after=k3J9x0Qa7m2P5w8z",
            "/course?code=CS101A",
            "/p?productcode=X7K9P2M4Q1&product_code=X7K9P2M4Q1",
            "/talks?session=keynote&ticket=PROJ-1234&appid=570",
            "/p?tokenizer=bpe&secretary=state&compass=n&author=k3J9x0Qa",
            "/p?list=a;b&&next=/docs/intro",
            "/authentication/OAuth2-getting-started",
            "/authentication/SAML-configuration-guide",
            "/login-tips/10-ways-to-use-2fa-safely",
            "/login/how-to-sign-in-safely",
            "/reset/how-to-reset-an-old-telephone-9f8e7d6c5b4a",
            "/reset/%E3%83%91%E3%82%B9%E3%83%AF%E3%83%BC%E3%83%89",
            "/team/auth/commit/9f8e7d6c5b4a39281706",
            "/next-auth/9f8e7d6c5b4a39281706",
        ] {
            assert_eq!(kept(rest), rest);
        }
    }

    #[test]
    fn a_title_keeps_no_secret_link() {
        let address = Address::parse("https://www.a.example/cb").unwrap();
        for (title, expected) in [
            ("a.example/cb?code=4f9a8b7c6d", ""),
            ("https://www.a.example/cb?code=4f9a…", ""),
            ("a.png?X-Amz-Signature=ab (800×600)", "(800×600)"),
            ("Loading https://b.example/#access_token=abc", "Loading"),
            ("At me:kitten@b.example/ and b.example/reset/k3J9x0Qa7m2P5w8z", "At and"),
            ("TCP/IP in C#/.NET:  why? See a.example/faq", "TCP/IP in C#/.NET: why? See a.example/faq"),
            ("a.example", "a.example"),
        ] {
            assert_eq!(address.title_to_keep(title), expected);
        }
    }
}
