"""The values that every layer shares: settings, messages, findings, reports, trees and patches."""
