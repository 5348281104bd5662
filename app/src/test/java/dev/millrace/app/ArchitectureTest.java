package dev.millrace.app;

import static com.tngtech.archunit.base.DescribedPredicate.anyElementThat;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.methods;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final JavaClasses ALL = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.millrace");

    @ParameterizedTest
    @CsvSource({
        "sdk, javax.tools.. javax.net.. jdk.net..",
        "code, com.fasterxml.jackson.. javax.net..",
        "engine, dev.failsafe.. javax.xml.. org.w3c.dom..",
        "sql, org.postgresql.. org.mariadb.. org.sqlite.. javax.crypto.. javax.net..",
        "file, com.fasterxml.jackson.core.. com.ctc.wstx.. javax.xml..  org.apache.commons.. org.apache.parquet.. shaded.parquet.. com.github.luben.. org.xerial.snappy.. net.jpountz.. org.brotli..",
        "testkit, dev.millrace.engine.. org.junit.. org.assertj..",
        "bus, com.fasterxml.jackson.core.. org.sqlite.. com.rabbitmq.. org.apache.kafka.. javax.crypto.. javax.net..",
        "agent, dev.millrace.engine.. org.yaml.. com.cronutils.. javax.xml..",
        "app, dev.millrace.agent.. dev.millrace.engine.. dev.millrace.code.. javax.net.. picocli.. com.fasterxml.jackson.. io.javalin.. org.eclipse.jetty.. jakarta.servlet.. io.prometheus.. javax.crypto.."
    })
    void aModuleUsesOnlyTheSdkAndWhatItIsAllowed(String module, String extras) {
        String own = "dev.millrace." + module + "..";
        String[] allowed = (own + " dev.millrace.sdk.. java.. org.jspecify.. " + extras)
                .strip()
                .split(" ");
        classes()
                .that()
                .resideInAPackage(own)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(allowed)
                .check(ALL);
    }

    @ParameterizedTest
    @CsvSource({"postgres, org.postgresql..", "mysql, org.mariadb..", "sqlite, org.sqlite.."})
    void onlyADatabasesOwnPackageKnowsAboutIt(String database, String driver) {
        String own = "dev.millrace.sql." + database + "..";
        noClasses()
                .that()
                .resideOutsideOfPackages(own, "dev.millrace.bus.embedded..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(own, driver)
                .check(ALL);
    }

    @Test
    void builtInFormatsHaveNoWayToTheEngineThatAUsersParserLacks() {
        noClasses()
                .that()
                .resideInAPackage("dev.millrace.file.format..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "dev.millrace.file.parse..", "dev.millrace.file.source..", "dev.millrace.file.target..")
                .check(ALL);
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.millrace.(**)").should().beFreeOfCycles().check(ALL);
    }

    @Test
    void noStaticFieldIsReassigned() {
        fields().that().areStatic().should().beFinal().check(ALL);
    }

    @Test
    void theSdksPublicMethodsMentionNothingInternal() {
        methods()
                .that()
                .arePublic()
                .and()
                .areDeclaredInClassesThat(
                        resideInAPackage("dev.millrace.sdk..").and(not(resideInAPackage("..internal.."))))
                .should()
                .notHaveRawReturnType(resideInAPackage("..internal.."))
                .andShould()
                .notHaveRawParameterTypes(anyElementThat(resideInAPackage("..internal..")))
                .check(ALL);
    }
}
