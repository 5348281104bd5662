package dev.millrace.app.web;

import dev.millrace.sdk.internal.Digests;
import dev.millrace.sdk.internal.net.Token;
import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.HttpStatus;
import io.javalin.http.UnauthorizedResponse;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;

/** Lets in only those who have the token, and keeps other sites from acting through their browsers. */
public final class Gate {
    public static final String VARIABLE = "MILLRACE_CONSOLE_TOKEN";

    public static final String METRICS_VARIABLE = "MILLRACE_METRICS_TOKEN";

    static final String METRICS = "/metrics";
    static final String HEALTH = "/health";
    static final String SIGN_IN = "/sign-in";

    private static final String CSRF_HEADER = "X-Millrace-Csrf";
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";
    // Only a name can be pointed at this machine by someone else.
    private static final Pattern OWN_HOST = Pattern.compile("localhost|[\\d.]+|\\[[\\p{XDigit}:.]+]");

    private final Address address;
    private final Token printed = Token.random();
    private final Token fixed;
    private final Token scraper;
    // A browser gives a host's cookies to all its ports, so the cookie alone can change nothing, and is not the token.
    private final Token session;
    private final Token csrf;

    Gate(Address address) {
        this.address = address;
        fixed = Token.from(VARIABLE).orElse(printed);
        scraper = Token.from(METRICS_VARIABLE).orElse(fixed);
        session = derived("session");
        csrf = derived("csrf");
    }

    /** It has a token of its own, so that a fixed one is never printed. */
    String link(int port) {
        return address.origin(port) + SIGN_IN + "?token=" + printed.text();
    }

    /** What a page must send with each request that changes anything. */
    public String csrf() {
        return csrf.text();
    }

    void check(Context request) {
        request.header("Content-Security-Policy", POLICY)
                .header("X-Content-Type-Options", "nosniff")
                .header("Referrer-Policy", "no-referrer")
                .header("Cache-Control", "no-store")
                .header("Cross-Origin-Resource-Policy", "same-origin")
                .header("Cross-Origin-Opener-Policy", "same-origin");
        if (request.path().equals(HEALTH)) {
            return;
        }
        String host = Objects.toString(request.header("Host"), "").toLowerCase(Locale.ROOT);
        requireOwnHost(host.replaceFirst(":\\d+$", ""));
        requireOwnOrigin(request, host);
        String header = Objects.toString(request.header("Authorization"), "");
        String bearer = header.regionMatches(true, 0, "Bearer ", 0, 7)
                ? header.substring(7).strip()
                : "";
        if (request.path().equals(SIGN_IN)
                || admits(bearer)
                || (request.path().equals(METRICS) && scraper.admits(bearer))) {
            return;
        }
        if (!session.admits(Objects.toString(request.cookie(cookie(request)), ""))) {
            throw unknown(request);
        }
        if (!request.req().getMethod().matches("GET|HEAD")
                && !csrf.admits(Objects.toString(request.header(CSRF_HEADER), ""))) {
            throw new ForbiddenResponse(
                    "The request lacks the header " + CSRF_HEADER + ". Load the page again, or use a bearer token.");
        }
    }

    void signIn(Context request) {
        if (!admits(Objects.toString(request.queryParam("token"), ""))) {
            throw unknown(request);
        }
        request.header(
                "Set-Cookie",
                cookie(request) + "=" + session.text() + "; Path=/; HttpOnly; SameSite=Lax"
                        + (address.isSecure() ? "; Secure" : ""));
        request.redirect("/", HttpStatus.SEE_OTHER);
    }

    private void requireOwnHost(String name) {
        boolean own = OWN_HOST.matcher(name).matches()
                || name.equalsIgnoreCase(address.socket().getHostString())
                || (address.url() != null && name.equalsIgnoreCase(address.url().getHost()));
        if (!own) {
            throw new ForbiddenResponse("This server does not go by that Host. If it should, start it with --url.");
        }
    }

    /** Another site may link to a page, and do nothing else. */
    private void requireOwnOrigin(Context request, String host) {
        String origin = request.header("Origin");
        boolean foreign = origin != null
                && !origin.equalsIgnoreCase((address.isSecure() ? "https://" : "http://") + host)
                && !origin.equalsIgnoreCase(address.origin(request.req().getLocalPort()));
        if (foreign
                || (request.path().startsWith("/api/")
                        && Objects.toString(request.header("Sec-Fetch-Site"), "")
                                .endsWith("-site"))) {
            throw new ForbiddenResponse("Requests from another Origin are refused.");
        }
    }

    private boolean admits(String token) {
        return printed.admits(token) || fixed.admits(token);
    }

    private static String cookie(Context request) {
        return "millrace-" + request.req().getLocalPort();
    }

    private static UnauthorizedResponse unknown(Context request) {
        request.header("WWW-Authenticate", "Bearer");
        return new UnauthorizedResponse(
                "Sign in with the link that Millrace printed when it started, or send its token as a bearer token.");
    }

    private Token derived(String purpose) {
        return new Token(Digests.nameFor(purpose + '\0' + fixed.text()));
    }
}
