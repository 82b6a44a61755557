package com.acme.mail;

import java.util.Objects;

/** A data class from a jar, with setters and a builder. */
public final class Letter {
    private String to;
    private String text;
    private String from;

    public Letter() {}

    public Letter(String to) { this.to = to; }

    public static Builder newBuilder() { return new Builder(); }

    public void setTo(String to) { this.to = to; }

    public void setText(String text) { this.text = text; }

    public void setFrom(String from) { this.from = from; }

    public String getTo() { return to; }

    public String getFrom() { return from; }

    public int getLength() { return text.length(); }

    @Override
    public boolean equals(Object other) { return other instanceof Letter && Objects.equals(to, ((Letter) other).to); }

    @Override
    public int hashCode() { return Objects.hashCode(to); }

    public static final class Builder {
        private final Letter letter = new Letter();

        public Builder setTo(String to) {
            letter.setTo(to);
            return this;
        }

        public Builder setText(String text) {
            letter.setText(text);
            return this;
        }

        public Letter build() { return letter; }
    }
}
