package dev.millrace.code;

import dev.millrace.code.harvester.Harvester;
import dev.millrace.code.harvester.Setup;
import dev.millrace.code.local.LocalHarvester;
import dev.millrace.sdk.connector.Context;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.connector.Needs;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.internal.code.CodeName;
import java.nio.file.Path;
import java.util.List;

/** A class that runs in this process. */
public final class CodeConnector extends HarvesterConnector {
    private static final String PREFIX = "code:";

    @Override
    public String name() {
        return "code";
    }

    @Override
    public String form() {
        return "code:Name.java, code:lib.jar#class, or 'file, class[, jar, ...]'";
    }

    @Override
    public boolean handles(Endpoint endpoint) {
        return endpoint.scheme().equals(name()) || (endpoint.scheme().isEmpty() && CodeName.isList(endpoint.text()));
    }

    @Override
    public String identify(Endpoint endpoint) {
        CodeName code = codeOf(endpoint);
        return PREFIX + new CodeName(code.file().toAbsolutePath().normalize(), code.chosen(), List.of());
    }

    @Override
    public Endpoint resolve(Endpoint endpoint, Path folder) {
        return new Endpoint(PREFIX + codeOf(endpoint).moved(folder::resolve));
    }

    @Override
    public boolean readsWhatItWrites(Endpoint source, Endpoint target) {
        return target.scheme().isEmpty()
                && codeOf(source)
                        .file()
                        .toAbsolutePath()
                        .normalize()
                        .equals(Path.of(target.text()).toAbsolutePath().normalize());
    }

    @Override
    public Needs needs(Endpoint endpoint, Options options, boolean source) {
        return Needs.code(codeOf(endpoint).toString());
    }

    @Override
    public void check(Endpoint endpoint, Options options, boolean source) {
        LocalHarvester.check(codeOf(endpoint));
    }

    @Override
    Harvester open(Endpoint endpoint, Options options, Context context) {
        return LocalHarvester.open(codeOf(endpoint), Setup.of(options), context::notice);
    }

    private static CodeName codeOf(Endpoint endpoint) {
        return CodeName.parse(endpoint.text().substring(endpoint.scheme().isEmpty() ? 0 : PREFIX.length()));
    }
}
