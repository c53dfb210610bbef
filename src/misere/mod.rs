//! Misère theory: genus and quotients.
