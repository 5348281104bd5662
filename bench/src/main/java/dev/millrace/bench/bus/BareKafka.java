package dev.millrace.bench.bus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

final class BareKafka implements BareClient {
    private final String server;
    private final String topic;
    private final Deque<byte[]> polled = new ArrayDeque<>();
    private @Nullable KafkaProducer<byte[], byte[]> producer;
    private @Nullable KafkaConsumer<byte[], byte[]> consumer;

    BareKafka(String server, String topic) {
        this.server = server;
        this.topic = topic;
    }

    @Override
    public void publish(List<byte[]> messages) throws Exception {
        if (producer == null) {
            producer = new KafkaProducer<>(
                    Map.of("bootstrap.servers", server, "acks", "all", "batch.size", 256 << 10),
                    new ByteArraySerializer(),
                    new ByteArraySerializer());
        }
        List<Future<RecordMetadata>> confirms = new ArrayList<>();
        for (byte[] message : messages) {
            confirms.add(producer.send(new ProducerRecord<>(
                    topic, Integer.toString(confirms.size()).getBytes(UTF_8), message)));
        }
        producer.flush();
        for (Future<RecordMetadata> confirm : confirms) {
            confirm.get();
        }
    }

    @Override
    public List<byte[]> take(int count) {
        if (consumer == null) {
            consumer = new KafkaConsumer<>(
                    Map.of(
                            "bootstrap.servers",
                            server,
                            "group.id",
                            topic,
                            "enable.auto.commit",
                            false,
                            "auto.offset.reset",
                            "earliest",
                            "isolation.level",
                            "read_committed",
                            "max.poll.records",
                            count),
                    new ByteArrayDeserializer(),
                    new ByteArrayDeserializer());
            consumer.assign(consumer.partitionsFor(topic).stream()
                    .map(each -> new TopicPartition(topic, each.partition()))
                    .toList());
        }
        while (polled.size() < count) {
            consumer.poll(Duration.ofSeconds(1)).forEach(record -> polled.add(record.value()));
        }
        return Stream.generate(polled::remove).limit(count).toList();
    }

    @Override
    public void acknowledge() {
        requireNonNull(consumer).commitSync();
    }

    @Override
    public void close() {
        if (producer != null) {
            producer.close();
        }
        if (consumer != null) {
            consumer.close();
        }
    }
}
