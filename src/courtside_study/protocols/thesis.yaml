# The user study in chapter 6 of Li's thesis (2012): about 45 minutes for a pair.
version: 1
title: Table tennis in stereo
wording: >-
  The questions are worded afresh from the constructs in chapter 6 of Li's thesis (2012), and the
  sickness symptoms follow the sixteen that it takes from Kennedy and others (1993). They are not
  the published instruments and have not been validated.
quality: medium

scales:
  yes_no: {first: 0, labels: ["No", "Yes"]}
  symptom: {first: 0, labels: [None, Slight, Moderate, Severe]}
  amount: [Not at all, Barely, A little, Moderately, Considerably, Very much, Completely]
  agreement:
    - Strongly disagree
    - Disagree
    - Slightly disagree
    - Neutral
    - Slightly agree
    - Agree
    - Strongly agree
  frequency: [Hardly ever, Now and then, Monthly, Weekly, Most days]
  skill: [Never played, Beginner, Intermediate, Advanced, Professional]

questionnaires:
  consent:
    title: Taking part
    intro: >-
      You will play table tennis before a large screen, wearing 3D glasses and trackers, and answer
      some questions. Swinging a racquet can cause a strain or a knock, and 3D pictures make some
      people dizzy. Your answers and the movements of your head and racquet are kept under a code,
      without your name. You may stop at any time without a reason, and have your data deleted.
    scale: yes_no
    screening: true
    items:
      understood: {text: "I have read this, and my questions have been answered.", must_be: "Yes"}
      agrees: {text: I agree to take part., must_be: "Yes"}

  readiness:
    title: Is exercise safe for you today?
    scale: yes_no
    screening: true
    items:
      heart: {text: "Has a doctor told you to limit exercise because of your heart?", must_be: "No"}
      chest: {text: "Have you had chest pain in the last month, active or at rest?", must_be: "No"}
      faint: {text: "Do you have spells of fainting, or of losing your balance?", must_be: "No"}
      joints: {text: "Could quick steps or swings worsen an injury that you have?", must_be: "No"}
      medicine: {text: "Do you take medicine for your heart or blood pressure?", must_be: "No"}
      seizures: {text: "Have flickering pictures ever given you a seizure?", must_be: "No"}
      other: {text: "Is there any other reason for you not to exercise today?", must_be: "No"}

  sickness:
    title: How do you feel now?
    intro: Say how much each of these troubles you at this moment.
    scale: symptom
    scored: true
    items:
      discomfort: Feeling unwell in general
      fatigue: Tiredness
      headache: An aching head
      eyestrain: Strained eyes
      focusing: Trouble focusing your eyes
      salivation: More saliva than usual
      sweating: Sweating
      nausea: Feeling sick
      concentration: Trouble keeping your mind on things
      fullness: Pressure in your head
      blur: Blurred sight
      dizzy_open: Dizziness with your eyes open
      dizzy_closed: Dizziness with your eyes shut
      vertigo: Losing your sense of upright
      stomach: An unsettled stomach
      burping: Burping

  background:
    title: About you
    scale: amount
    items:
      absorption: A good film or book makes me forget my surroundings.
      focus: I can keep my mind on a pastime that I enjoy.
      video_games: Table tennis games that are played with buttons hold my interest.
      motion_games: Table tennis games that are played by swinging a controller hold my interest.
      real_game: Real table tennis holds my interest.
      gaming: {text: "How often do you play video games?", scale: frequency}
      skill:
        text: >-
          How well do you play table tennis? Beginners miss most balls, intermediate players return
          most slow ones, and advanced players return most fast or spinning ones.
        scale: skill

  technology:
    title: The equipment and the picture
    intro: Think of the play in 3D, with the view following your head.
    scale: agreement
    scored: true
    items:
      portability: {group: Hardware, text: The trackers were light and easy to carry.}
      interference: {group: Hardware, text: The trackers got in my way., reverse: true}
      stability: {group: Hardware, text: The system never lost track of me.}
      ease_of_use: {group: Hardware, text: I quickly got the hang of it.}
      field_of_view: {group: Hardware, text: The picture filled enough of my view.}
      display_quality: {group: Hardware, text: The picture was sharp and clear.}
      scene: {group: Software, text: The place looked like a real table tennis hall.}
      menus: {group: Software, text: The menus and instructions were easy to follow.}
      flight: {group: Software, text: The ball flew as a real one does.}
      bounce: {group: Software, text: The ball bounced as a real one does.}
      depth: {group: Software, text: Depth looked as it does in real life.}
      opponent_look: {group: Software, text: My opponent looked lifelike., needs: opponent}
      alignment: {group: Combined, text: The racquet pointed and turned as my hand did.}
      delay: {group: Combined, text: The picture lagged behind what I did., reverse: true}
      navigation: {group: Combined, text: The view changed as it should when I stepped about.}
      operation: {group: Combined, text: The racquet made the strokes that I made.}
      opponent_motion: {group: Combined, text: My opponent moved believably., needs: opponent}
      senses: {group: Combined, text: "What I saw, heard and felt fitted together."}

  presence:
    title: Being there
    scale: agreement
    scored: true
    items:
      place: {group: Existence, text: "I felt that I was inside the hall, not watching it."}
      objects: {group: Existence, text: The table and the ball seemed to be in the room with me.}
      movement: {group: Existence, text: The ball really seemed to come at me and go away.}
      natural_play: {group: Manipulation, text: I could play without thinking how to work it.}
      anticipation: {group: Manipulation, text: I could tell what a stroke of mine would do.}
      devices_forgotten: {group: Isolation, text: I forgot about the glasses and the trackers.}
      room_noticed:
        group: Isolation
        text: I kept noticing what went on in the laboratory.
        reverse: true
        per: opponent
      motivation: {group: Engagement, text: I badly wanted to reach every ball., per: opponent}
      involvement: {group: Engagement, text: I was absorbed in the game., per: opponent}
      co_location: {group: Sociality, text: My opponent seemed to be at my table., per: opponent}
      co_experience: {group: Sociality, text: It felt like a game that we shared., per: opponent}
      emotion: {group: Sociality, text: Winning or losing a ball moved me as in a real game.}

  seeing:
    title: Seeing your opponent
    scale: agreement
    items:
      direction: {text: Seeing my opponent showed me where the ball would go., needs: opponent}
      appeal: {text: The game was more fun when I could see my opponent., needs: opponent}

  comments:
    title: In your own words
    intro: Please leave out your name, and anyone else's.
    scale: text
    items:
      change: What would you change first?
      other: Is there anything else that you would like to say?

factors:
  display:
    tracked: {label: 3D with head tracking}
    3d: {label: 3D, head_tracking: false}
    2d: {label: 2D, head_tracking: false, stereo: false}
  opponent:
    shown: {label: Opponent shown}
    hidden: {label: Opponent hidden, opponent: hidden}

tasks:
  serves:
    type: serves
    balls: 15
    shots: &shots
      right: {left_m: -0.45, depth_m: 0.9, speed_m_s: 5.6, topspin_rad_s: 0}
      middle: {left_m: 0, depth_m: 0.75, speed_m_s: 5.2, topspin_rad_s: 0}
      left: {left_m: 0.45, depth_m: 0.9, speed_m_s: 5.6, topspin_rad_s: 0}
  game:
    type: game
    points: 11
    shots: *shots

steps:
  - ask: consent
  - ask: readiness
  - {ask: sickness, when: before}
  - ask: background
  - {play: serves, practice: true}
  - {play: serves, under: display}
  - {play: game, under: opponent}
  - ask: technology
  - ask: presence
  - ask: seeing
  - ask: comments
  - {ask: sickness, when: after}

analysis:
  between: [background_skill, background_gaming]
