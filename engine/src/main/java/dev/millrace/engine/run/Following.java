package dev.millrace.engine.run;

import dev.millrace.sdk.error.MillraceException;

/** Keeps a target up to date until it is cancelled. {@link #run} is called once; {@link #cancel} from any thread. */
public interface Following {

    /** Learns how the work goes. */
    interface Listener {
        void ran(Report report);

        /** Something could not be loaded, and the rest goes on. */
        void failed(MillraceException failure);
    }

    /** Goes on until it is cancelled, and throws {@link MillraceException} if the flow cannot go on, whatever arrives */
    void run(Listener listener);

    /** Makes {@link #run} return soon, with every table either published or as it was. */
    void cancel();
}
