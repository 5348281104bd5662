package dev.millrace.app;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a test once for each database. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest
@EnumSource(CommandTest.Engine.class)
@interface OnEachEngine {}
