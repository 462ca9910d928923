package bridges;

import static org.junit.platform.commons.support.AnnotationSupport.findAnnotatedMethods;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectUniqueId;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.platform.commons.annotation.Testable;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.ValueWrapper;
import propgrade.Suite;

/** Runs tests with JUnit's own launcher, of version 5 or later. */
public final class JUnit5 implements Suite.Bridge, TestExecutionListener {
    private final Set<String> found = new HashSet<>();
    private Suite suite;

    @Override
    public void run(List<Class<?>> classes, Set<Object> only, Suite suite) {
        this.suite = suite;
        List<DiscoverySelector> selectors = new ArrayList<>();
        for (Class<?> type : classes) {
            boolean isInner = type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
            if (!isInner) selectors.add(selectClass(type)); // JUnit comes to an inner class through its outer one.
        }
        Launcher launcher = LauncherFactory.create();
        TestPlan plan = launcher.discover(request(selectors));
        if (only == null) launcher.execute(plan, this);
        else launcher.execute(request(amongThoseFound(only)), this);
    }

    private LauncherDiscoveryRequest request(List<DiscoverySelector> selectors) {
        PostDiscoveryFilter worthTrying = test -> {
            found.add(test.getUniqueId().toString());
            return FilterResult.includedIf(!suite.isGivenUp(test.getUniqueId().toString()));
        };
        return LauncherDiscoveryRequestBuilder.request().selectors(selectors)
            .filters(EngineFilter.includeEngines("junit-jupiter"), worthTrying)
            .configurationParameter("junit.jupiter.execution.parallel.enabled", "false").build();
    }

    /** JUnit runs nothing at all if it is asked for a method that is not there. It finds invocations only as it runs. */
    private List<DiscoverySelector> amongThoseFound(Set<Object> handles) {
        List<DiscoverySelector> selectors = new ArrayList<>();
        for (Object handle : handles) {
            String method = ((String) handle).replaceAll("/\\[[\\w-]+:#\\d+]", "");
            if (found.contains(method)) selectors.add(selectUniqueId((String) handle));
        }
        return selectors;
    }

    /** Such as `Outer::Inner::joins[2]`. The numbers of the invocations come last, even that of a class. */
    private static String nameOf(TestIdentifier test) {
        List<String> names = new ArrayList<>();
        StringBuilder numbers = new StringBuilder();
        for (UniqueId.Segment segment : UniqueId.parse(test.getUniqueId()).getSegments()) {
            String value = segment.getValue();
            if (value.startsWith("#")) numbers.append('[').append(value.substring(1)).append(']');
            else if (value.contains("(")) names.add(value.replaceAll("\\(.*", "") + parametersIfOverloaded(test));
            else if (!segment.getType().equals("engine")) names.add(Suite.nameOf(value));
        }
        return String.join("::", names) + numbers;
    }

    private static String parametersIfOverloaded(TestIdentifier test) {
        Method method = methodOf(test);
        if (method == null) return "";
        Class<?> owner = ((MethodSource) test.getSource().get()).getJavaClass();
        long namesakes = findAnnotatedMethods(owner, Testable.class, HierarchyTraversalMode.TOP_DOWN).stream()
            .filter(each -> each.getName().equals(method.getName()))
            .map(each -> List.of(each.getParameterTypes())).distinct().count();
        List<String> types = new ArrayList<>();
        for (Class<?> type : method.getParameterTypes()) types.add(type.getSimpleName().replace("[]", "..."));
        return namesakes > 1 ? "(" + String.join(", ", types) + ")" : "";
    }

    private static Method methodOf(TestIdentifier test) {
        return test.getSource().orElse(null) instanceof MethodSource source ? source.getJavaMethod() : null;
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        String title = test.getDisplayName().matches("\\w+\\(.*\\)") ? "" : test.getDisplayName();
        if (test.isTest()) suite.began(nameOf(test), test.getUniqueId(), title, methodOf(test));
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        suite.began(nameOf(test), test.getUniqueId(), "", null);
        suite.ended("skipped");
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        Throwable error = result.getThrowable().orElse(null);
        if (!test.isTest()) {
            if (error != null) suite.groupFailed(nameOf(test), error);
        } else if (result.getStatus() != TestExecutionResult.Status.FAILED) {
            suite.ended(error == null ? "passed" : "skipped");
        } else if (error instanceof AssertionFailedError failure && failure.isExpectedDefined() && failure.isActualDefined()) {
            suite.failed(error, shown(failure.getExpected()), shown(failure.getActual()));
        } else {
            suite.failed(error, null, null);
        }
    }

    /** assertThrows compares two classes, which read best without their packages. */
    private static String shown(ValueWrapper side) {
        return side.getValue() instanceof Class<?> type ? type.getSimpleName() : side.getStringRepresentation();
    }
}
