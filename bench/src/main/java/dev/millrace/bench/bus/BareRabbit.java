package dev.millrace.bench.bus;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.MessageProperties;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

final class BareRabbit implements BareClient {
    private final Channel channel;
    private final String queue;
    private final BlockingQueue<Delivery> delivered = new LinkedBlockingQueue<>();
    private long taken;

    BareRabbit(String url, String queue) throws Exception {
        this.queue = queue;
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(url + "%2F");
        channel = factory.newConnection().createChannel();
        channel.queueDeclare(queue, true, false, false, Map.of());
        channel.confirmSelect();
    }

    @Override
    public void publish(List<byte[]> messages) throws Exception {
        for (byte[] message : messages) {
            channel.basicPublish("", queue, true, MessageProperties.MINIMAL_PERSISTENT_BASIC, message);
        }
        channel.waitForConfirmsOrDie();
    }

    @Override
    public List<byte[]> take(int count) throws Exception {
        if (taken == 0) {
            channel.basicQos(2 * count);
            channel.basicConsume(queue, (consumer, delivery) -> delivered.add(delivery), consumer -> {});
        }
        List<byte[]> messages = new ArrayList<>();
        while (messages.size() < count) {
            Delivery next = delivered.take();
            taken = next.getEnvelope().getDeliveryTag();
            messages.add(next.getBody());
        }
        return messages;
    }

    @Override
    public void acknowledge() throws IOException {
        channel.basicAck(taken, true);
    }

    @Override
    public void close() throws IOException {
        channel.getConnection().close();
    }
}
